"""PCA's side views: error by angle, the scree plot, and error by K beside k-means."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role
from explorer.engine import sweep
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.projection import unit_at
from explorer.engine.pictures.tuning import Choices, Tuned
from explorer.engine.scales import percent_ticks, round_up, whole_ticks
from explorer.engine.shapes import (
    Areas,
    Chart,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    curve,
    invite,
    keyed,
    level,
    rectangles,
    upright,
)
from explorer.engine.viewport import Box
from explorer.learn.model import Trait
from explorer.learn.models.kmeans import CLUSTERS, KMeans
from explorer.learn.models.pca import COMPONENTS, Pca, principal_axes
from explorer.learn.recipe import STANDARDIZE
from explorer.learn.words import figure, percent
from explorer.scene.scene import Scene

MOST_CLUSTERS = 10


@dataclass(frozen=True)
class ErrorByAngle(Picture[Drawing]):
    def make(self, moment: Moment) -> Iterator[Drawing]:
        model = moment.now.model_as(Pca)
        total, first = float(model.axes.variances.sum()), model.axes.directions[0]
        best = float(np.degrees(np.arctan2(first[1], first[0]))) % 180
        angle = best if moment.scene.view.angle is None else moment.scene.view.angle
        angles = np.linspace(0, 180, 91)
        errors = model.error_along(unit_at(angles))
        here = float(model.error_along(unit_at(angle))[0])
        top = round_up(1.05 * total)
        box = Box(-5, 185, -0.04 * top, top)
        shapes = [
            Lines(level(total, box), dashed=True, ink="muted"),
            Lines(upright(best, box), dashed=True, ink="feasible", name="best"),
            Lines(curve(angles, total - errors), 2, ink="accent", name="variance"),
            Lines(curve(angles, errors), 2, ink="mistake", name="error"),
            Dots(np.array([[angle, here], [angle, total - here]]), 12, "knob", name="now"),
        ]
        caption = keyed("—", "mistake", f"error {figure(here)}")
        caption += keyed("—", "accent", f"projected variance {figure(total - here)}")
        caption.append(Phrase(f"They add up to {figure(total)}. PCA’s line is at {best:.0f}°. "))
        caption.append(invite("Drag to turn."))
        ticks = [(degrees, f"{degrees}°") for degrees in range(0, 181, 45)]
        up = _in_units("mean square", moment.scene)
        yield Drawing(shapes, caption, Chart(box, "angle of the line", up, across_ticks=ticks))


@dataclass(frozen=True)
class Scree(Picture[Drawing]):
    follows = Follows.RUN

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model = moment.now.model_as(Pca)
        shares, kept = model.axes.variances / (model.axes.variances.sum() or 1), len(model.kept)
        numbers = np.arange(1, len(shares) + 1)
        bars = rectangles(numbers - 0.4, numbers + 0.4, 0, shares)
        shapes = [
            Areas(bars[:kept], ink="accent", name="kept"),
            Areas(bars[kept:], ink="faint", name="left out"),
        ]
        top = round_up(float(shares[0]), (1, 2, 4, 6))
        chart = Chart(
            Box(0.3, len(shares) + 0.7, 0, 1.04 * top),
            "component",
            "share of the variance",
            across_ticks=whole_ticks(1, len(shares)),
            up_ticks=percent_ticks(top),
        )
        share = percent(float(shares[:kept].sum().round(12)))
        caption = keyed("■", "accent", f"kept: {share} of the variance")
        caption.append(invite("Click to choose K."))
        choices = Choices(COMPONENTS.key, numbers.tolist())
        yield Drawing(shapes, caption, chart, payload=Tuned(choices))


@dataclass(frozen=True)
class ErrorByK(Picture[Drawing]):
    """K components against K centres, on one scale."""

    follows = Follows.RUN
    handicap = 0.3

    def subject(self, moment: Moment) -> Hashable:
        scene = moment.scene
        return scene.data, scene.settings[STANDARDIZE], scene.seed, scene.model

    def is_heavy(self, moment: Moment) -> bool:
        return moment.data.x.size > 5000

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        scene, standardize = moment.scene, moment.scene.settings[STANDARDIZE]
        by_components = principal_axes(scene.data, standardize).errors
        by_centres: list[float] = []
        yield _errors_by_k(scene, by_components, by_centres)
        for count in range(1, MOST_CLUSTERS + 1):
            chosen = {STANDARDIZE.key: standardize, CLUSTERS.key: count}
            run = yield from sweep.finished(Scene(scene.data, KMeans.name, chosen, scene.seed))
            by_centres.append(run.model.cost(run.head.state, Role.TRAIN))
            if count == MOST_CLUSTERS or self.is_heavy(moment):
                yield _errors_by_k(scene, by_components, by_centres)


def _errors_by_k(scene: Scene, by_components: Floats, by_centres: list[float]) -> Drawing:
    shapes = _series(0, by_components, "accent") + _series(1, np.array(by_centres), "warning")
    caption = keyed("—", "accent", "PCA, K components")
    caption += keyed("—", "warning", "k-means, K centres")
    complete = len(by_centres) == MOST_CLUSTERS
    caption.append(invite("Click to choose K.") if complete else Phrase("Working…"))
    most, top = max(len(by_components) - 1, MOST_CLUSTERS), round_up(1.02 * float(by_components[0]))
    box = Box(-0.04 * most, 1.04 * most, -0.04 * top, top)
    up = _in_units("reconstruction error", scene)
    chart = Chart(box, "K", up, across_ticks=whole_ticks(0, most))
    if scene.has(Trait.COMPONENTS):
        choices = Choices(COMPONENTS.key, list(range(len(by_components))))
    else:
        choices = Choices(CLUSTERS.key, list(range(1, MOST_CLUSTERS + 1)))
    return Drawing(shapes, caption, chart, payload=Tuned(choices))


def _series(first_k: int, errors: Floats, ink: str) -> list[Shape]:
    path = curve(first_k + np.arange(len(errors), dtype=float), errors)
    return [Lines(path, 1.8, ink=ink, name=f"{ink} curve"), Dots(path[0], 5, ink=ink)]


def _in_units(measure: str, scene: Scene) -> str:
    return f"{measure} (standardized)" if scene.settings[STANDARDIZE] else measure
