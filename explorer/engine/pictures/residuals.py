"""Regression's overlays: residuals, the true function, and the Gaussian around the fit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role, Task
from explorer.data.generators import true_function
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.tracing import fitted_curve
from explorer.engine.shapes import (
    Areas,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    curve,
    keyed,
    rectangles,
    sample,
    sample_note,
    segments,
)
from explorer.engine.viewport import Viewport
from explorer.learn.metrics import mse
from explorer.learn.words import figure
from explorer.scene.view import Overlay

MOST_RESIDUALS, MOST_SQUARES = 500, 100


@dataclass(frozen=True)
class Residuals(Picture[Drawing]):
    viewport: Viewport

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and moment.data.task is Task.REGRESS

    def make(self, moment: Moment) -> Iterator[Drawing]:
        shapes: list[Shape] = []
        caption: list[Phrase] = []
        for part in (self._noise, self._truth, self._residuals):
            drawing = part(moment)
            shapes += drawing.shapes
            caption += drawing.caption
        yield Drawing(shapes, caption)

    def _residuals(self, moment: Moment) -> Drawing:
        train, squares = moment.data.rows(Role.TRAIN), moment.shows(Overlay.SQUARES)
        chosen = sample(len(train), MOST_SQUARES if squares else MOST_RESIDUALS)
        actual = moment.stage.xy[train[chosen]]
        fitted = np.column_stack([actual[:, 0], moment.now.predictions(Role.TRAIN)[chosen]])
        shapes: list[Shape] = []
        caption: list[Phrase] = []
        if squares:
            across, up = self.viewport.pixel
            side = (fitted[:, 1] - actual[:, 1]) * across / up
            tiles = rectangles(actual[:, 0], actual[:, 0] + side, actual[:, 1], fitted[:, 1])
            shapes.append(Areas(tiles, ink="mistake", opacity=0.13, name="squares"))
        if squares or moment.shows(Overlay.RESIDUALS):
            shapes.append(
                Lines(segments(actual, fitted), ink="mistake", opacity=0.6, name="residuals")
            )
        if not moment.scene.is_flat:
            shapes.append(Dots(fitted, 5, name="predictions"))
            caption += keyed("•", "ink", "predictions")
        if shapes:
            caption += sample_note(len(chosen), len(train), "Drawn for")
        return Drawing(shapes, caption)

    def _truth(self, moment: Moment) -> Drawing:
        truth = true_function(moment.data)
        if not (truth and moment.shows(Overlay.TRUTH)):
            return Drawing()
        xs = self.viewport.lattice(200).xs
        line = Lines(curve(xs, truth(xs)), 1.5, dashed=True, ink="feasible", name="truth")
        return Drawing([line], keyed("- -", "feasible", "true function"))

    def _noise(self, moment: Moment) -> Drawing:
        if not (moment.shows(Overlay.NOISE) and moment.scene.is_flat):
            return Drawing()
        targets = moment.data.t[moment.data.rows(Role.TRAIN)]
        sigma = np.sqrt(mse(moment.now.predictions(Role.TRAIN), targets))
        fit = fitted_curve(moment.now, self.viewport._replace(columns=121))[0]
        bands = [
            np.vstack([fit + np.array([0, s]), fit[::-1] - np.array([0, s])])
            for s in (sigma, 2 * sigma)
        ]
        bells = [self._bell(place, sigma) for place in fit[[24, 60, 96]]]
        shapes = [
            Areas(bands, ink="accent", opacity=0.09, name="noise"),
            Areas(bells, ink="accent", opacity=0.22),
            Lines(bells, 1.2, ink="accent"),
        ]
        return Drawing(
            shapes, keyed("■", "accent", f"±σ and ±2σ, with σ = √mse = {figure(sigma, 3)}")
        )

    def _bell(self, centre: Floats, sigma: float) -> Floats:
        """The density of t at one x, lying on its side."""
        spread = np.linspace(-3.2, 3.2, 41)
        height = 45 * self.viewport.pixel[0] * np.exp(-0.5 * spread**2)
        return centre + np.column_stack([height, sigma * spread])
