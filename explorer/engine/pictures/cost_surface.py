"""The objective over a plane of weights, and its exact minimum."""

from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.engine.contours import contours
from explorer.engine.half_planes import violations
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.weight_plane import WeightPlane
from explorer.engine.shapes import (
    LEVELS,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Raster,
    Shape,
    keyed,
    sample,
    sample_note,
)
from explorer.engine.viewport import Viewport
from explorer.learn.least_squares import triangle_of
from explorer.learn.linear import Linear
from explorer.learn.losses import SQUARE, ZERO_ONE
from explorer.learn.models.linear_classifier import LinearClassifier

CHUNK = 150_000  # losses worked out at once
MOST_POINTS = 2000
RINGS = np.linspace(0, 1, 14)[1:-1]


@dataclass(frozen=True)
class PlanePicture(Picture[Drawing]):
    viewport: Viewport
    held: float | None

    def subject(self, moment: Moment) -> Hashable:
        # With more than three weights, the plane goes through the present ones.
        moving = len(moment.now.state.weights) > 3
        return moment.scene.problem_key(), (moment.now.run, moment.now.step) if moving else None


@dataclass(frozen=True)
class CostSurface(PlanePicture):
    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        model, plane = moment.now.model_as(Linear), WeightPlane.of(moment.now, self.held)
        count = len(model.train)
        rows = sample(count, count if model.loss is SQUARE else MOST_POINTS)
        title = (
            "J + λR" if model.penalty.active else model.cost_name[0].upper() + model.cost_name[1:]
        )
        caption = [Phrase(f"{title}{plane.words(model)}; darker is higher.  ")]
        if isinstance(model, LinearClassifier) and model.loss is ZERO_ONE:
            wrong = violations(plane.restrict(model.signed[rows]), self.viewport) / len(rows)
            heights = wrong + _penalties(model, plane, self.viewport)
            raster = Raster(
                depth_codes(heights / (heights.max() or 1)),
                self.viewport.box,
                "depth",
                name="surface",
            )
            yield Drawing([raster], caption + sample_note(len(rows), count), payload=heights)
            return
        for side, part in (
            ((96, rows),)
            if model.loss is SQUARE
            else ((28, rows[sample(len(rows), 200)]), (96, rows))
        ):
            lattice = self.viewport.lattice(side)
            heights = yield from _costs(model, plane, lattice, part)
            heights += _penalties(model, plane, lattice)
            yield Drawing(
                _relief(heights, lattice), caption + sample_note(len(part), count), payload=heights
            )


def _costs(
    model: Linear, plane: WeightPlane, lattice: Viewport, rows: Ints
) -> Generator[None, None, Floats]:
    places = np.column_stack([lattice.centres(), np.ones(lattice.rows * lattice.columns)])
    lines, targets = plane.restrict(model.design)[rows], model.targets[rows]
    if model.loss is SQUARE:
        # A quadratic: three rows with the same sums of squares stand in for all the points.
        lines[:, 2] -= targets
        costs = 0.5 * ((places @ triangle_of(lines).T) ** 2).sum(axis=1) / len(rows)
        return np.reshape(costs, (lattice.rows, lattice.columns))
    parts: list[Floats] = []
    for chunk in np.array_split(places, max(1, len(places) * len(rows) // CHUNK)):
        if parts:
            yield None
        parts.append(model.loss.value(chunk @ lines.T, targets).mean(axis=1))
    return np.concatenate(parts).reshape(lattice.rows, lattice.columns)


def _penalties(model: Linear, plane: WeightPlane, lattice: Viewport) -> Floats | float:
    """A penalty is a sum over the weights, so each axis adds its own part."""
    if not model.penalty.active:
        return 0.0
    across, up = (
        model.penalty.value(plane.weights_at(np.outer(values, direction)))
        for values, direction in ((lattice.xs, [1.0, 0.0]), (lattice.ys, [0.0, 1.0]))
    )
    return across + up[:, None] - model.penalty.value(plane.anchor)


def depth_codes(shares: Floats) -> Ints:
    result: Ints = (np.nan_to_num(shares).clip(0, 1) * (LEVELS - 1)).astype(np.uint16)
    return result


def _relief(heights: Floats, lattice: Viewport) -> list[Shape]:
    """Square roots space a bowl's contours evenly."""
    depth = np.sqrt((heights - heights.min()) / (np.ptp(heights) or 1))
    return [
        Raster(depth_codes(0.8 * depth), lattice.box, "depth", smooth=True, name="surface"),
        Lines(contours(depth, lattice, RINGS), ink="card", opacity=0.55, name="contours"),
    ]


@dataclass(frozen=True)
class Optimum(Picture[Drawing]):
    follows = Follows.PROBLEM

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and len(moment.now.state.weights) <= 200

    def is_heavy(self, moment: Moment) -> bool:
        return True

    def make(self, moment: Moment) -> Iterator[Drawing]:
        best = moment.now.model_as(Linear).optimum()
        if best is None:
            yield Drawing()
            return
        mark = Dots(
            WeightPlane.of(moment.now, None).place(best)[None],
            14,
            "cross",
            ink="feasible",
            name="optimum",
        )
        yield Drawing([mark], keyed("+", "feasible", "optimum"), payload=best)
