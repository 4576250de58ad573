"""Each loss as a function of the margin, with the training points riding on the active one."""

from collections.abc import Iterator
from dataclasses import dataclass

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
# Each loss's ink, and the factor that makes it 1 at margin 0.
CURVES = {
    "zero-one": ("muted", 1.0, "zero-one"),
    "hinge": ("pin0", 1.0, "hinge"),
    "cross-entropy": ("pin1", 1 / np.log(2), "cross-entropy ÷ ln 2"),
    "square": ("pin2", 2.0, "square × 2"),
    "sigmoid-square": ("pin3", 1.0, "sigmoid + square (no bound, not convex)"),
}


@dataclass(frozen=True)
class Margins(Picture[Drawing]):
    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, active = moment.now.model_as(LinearClassifier), moment.scene.settings[LOSS]
        rows = sample(len(model.train), MOST_RIDERS)
        z = model.role_scores(moment.now.state, Role.TRAIN)[rows]
        margins = model.signs[rows] * (z - model.boundary)
        # Far to the right only the square loss is not 0, so for the others that can be cut off.
        rightmost = margins.max() if active == "square" else min(margins.max(), 5)
        reach = max(3, round_up(float(max(rightmost, -margins.min())), (1, 3, 5)))
        riders = np.column_stack([margins, _scaled(active, margins, model.boundary)])
        if active == "zero-one":
            riders[:, 1] = model.loss.value(z, model.targets[rows])
        top = max(4, round_up(float(riders[:, 1].max()), (1, 2, 4)))
        box = Box(-1.05 * reach, 1.05 * reach, -0.05 * top, 1.05 * top)
        along = np.union1d(np.linspace(box.left, box.right, 90), [-1e-9, *np.linspace(0, 2, 11)])
        shapes: list[Shape] = [Areas(rectangles(box.left, 0, 0, 1), ink="muted", opacity=0.15)]
        caption: list[Phrase] = []
        for name, (ink, _, title) in CURVES.items():
            heights = np.minimum(_scaled(name, along, model.boundary), 50 * top)
            shapes.append(
                Lines(curve(along, heights), 2.6 if name == active else 1.2, ink=ink, name=name)
            )
            caption += keyed(
                "—", ink, "square × 8" if name == "square" and model.boundary else title
            )
        labels = moment.data.labels[model.train[rows]]
        shapes.append(Markers(riders, labels, np.zeros_like(labels), 9, name="riders"))
        across = "margin m = s·(z − ½)" if model.boundary else "margin m = s·z"
        if beyond := np.count_nonzero(margins > box.right):
            caption.append(Phrase(f"{beyond} more to the right.  "))
        caption += sample_note(len(rows), len(model.train), "With")
        yield Drawing(
            shapes, caption, Chart(box, across, "loss"), Spots(model.train[rows], riders, 16)
        )


def _scaled(name: str, margins: Floats, boundary: float) -> Floats:
    """A positive point's score is its margin. Targets 0 and 1 lie half as far apart as signs."""
    if name == "square":
        margins = margins / (1 - boundary)
    result: Floats = CURVES[name][1] * LOSSES[name].value(margins, np.ones_like(margins))
    return result
