"""Each loss as a function of the margin, with the training points riding on the active one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role
from explorer.engine.links import Spots
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.scales import round_up
from explorer.engine.shapes import (
    Areas,
    Chart,
    Drawing,
    Lines,
    Markers,
    Phrase,
    Shape,
    curve,
    keyed,
    rectangles,
    sample,
    sample_note,
)
from explorer.engine.viewport import Box
from explorer.learn.losses import LOSSES
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.recipe import LOSS

MOST_RIDERS = 300


class LossCurve(NamedTuple):
    ink: str
    factor: float  # makes a bound 1 at margin 0
    title: str  # its scaling is tied on with no-break spaces


CURVES = {
    "zero-one": LossCurve("muted", 1.0, "zero-one"),
    "hinge": LossCurve("pin0", 1.0, "hinge"),
    "cross-entropy": LossCurve("pin1", 1 / np.log(2), "cross-entropy\xa0÷\xa0ln\xa02"),
    "square": LossCurve("pin2", 2.0, "square\xa0×\xa02"),
    "sigmoid-square": LossCurve("pin3", 1.0, "sigmoid + square (no bound, not convex)"),
}


@dataclass(frozen=True)
class Margins(Picture[Drawing]):
    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, active = moment.now.model_as(LinearClassifier), moment.scene.settings[LOSS]
        rows = sample(len(model.train), MOST_RIDERS)
        z = model.role_scores(moment.now.state, Role.TRAIN)[rows]
        margins = model.signs[rows] * (z - model.boundary)
        if active == "zero-one":  # at margin 0, it depends on the class
            heights = model.loss.value(z, model.targets[rows])
        else:
            heights = _scaled(active, margins, model.boundary)
        riders, box = np.column_stack([margins, heights]), _box_for(active, margins, heights)
        labels = moment.data.labels[model.train[rows]]
        shapes = [
            Areas(rectangles(box.left, 0, 0, 1), ink="muted", opacity=0.15),
            *_curves(active, model.boundary, box),
            Markers(riders, labels, np.zeros_like(labels), 9, name="riders"),
        ]
        caption = _legend(model.boundary)
        if beyond := np.count_nonzero(margins > box.right):
            caption.append(Phrase(f"{beyond} more to the right.  "))
        caption += sample_note(len(rows), len(model.train), "With")
        chart = Chart(box, "margin m = s·(z − ½)" if model.boundary else "margin m = s·z", "loss")
        yield Drawing(shapes, caption, chart, Spots(model.train[rows], riders, 16))


def _box_for(active: str, margins: Floats, heights: Floats) -> Box:
    # Far to the right only the square loss is not 0, so for the others that can be cut off.
    rightmost = margins.max() if active == "square" else min(margins.max(), 5)
    reach = max(3, round_up(float(max(rightmost, -margins.min())), (1, 3, 5)))
    top = max(4, round_up(float(heights.max()), (1, 2, 4)))
    return Box(-1.05 * reach, 1.05 * reach, -0.05 * top, 1.05 * top)


def _curves(active: str, boundary: float, box: Box) -> list[Shape]:
    corners = [-1e-9, *np.linspace(0, 2, 11)]
    along = np.union1d(np.linspace(box.left, box.right, 90), corners)
    lines: list[Shape] = []
    for name, look in CURVES.items():
        path = curve(along, np.minimum(_scaled(name, along, boundary), 50 * box.top))
        lines.append(Lines(path, 2.6 if name == active else 1.2, ink=look.ink, name=name))
    return lines


def _legend(boundary: float) -> list[Phrase]:
    legend: list[Phrase] = []
    for name, look in CURVES.items():
        legend += keyed(
            "—", look.ink, "square\xa0×\xa08" if name == "square" and boundary else look.title
        )
    return legend


def _scaled(name: str, margins: Floats, boundary: float) -> Floats:
    """A positive point's score is its margin. Targets 0 and 1 lie half as far apart as signs."""
    if name == "square":
        margins = margins / (1 - boundary)
    result: Floats = CURVES[name].factor * LOSSES[name].value(margins, np.ones_like(margins))
    return result
