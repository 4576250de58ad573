"""The objective over a plane of weights, and its exact minimum."""

from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Task
from explorer.engine.contours import contours
from explorer.engine.half_planes import violations
from explorer.engine.links import Walls
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.tints import depth_codes
from explorer.engine.pictures.weight_space import PlanePicture, WeightPlane, cost_key
from explorer.engine.shapes import (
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
class CostSurface(PlanePicture):
    """Its payload is the objective at each sample of its raster."""

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        model, plane = moment.now.model_as(Linear), WeightPlane.of(moment.now, self.held)
        if isinstance(model, LinearClassifier) and model.loss is ZERO_ONE:
            yield self._plateaus(model, plane)
            return
        passes = _passes(model)
        for side, rows in passes:
            lattice = self.viewport.lattice(side)
            heights = yield from _costs(model, plane, lattice, rows)
            heights += _penalties(model, plane, lattice)
            caption = _caption(model, plane, rows)
            links = _walls(model, plane) if rows is passes[-1][1] else None  # they take a pass
            yield Drawing(_relief(heights, lattice), caption, links=links, payload=heights)

    def _plateaus(self, model: LinearClassifier, plane: WeightPlane) -> Drawing:
        rows = sample(len(model.train), MOST_POINTS)
        lines = plane.restrict(model.signed[rows])
        # A score of 0 all over the plane has no margin, but it does predict the later class.
        can_be_wrong = lines.any(axis=1) | (model.signs[rows] < 0)
        wrong = violations(lines[can_be_wrong], self.viewport) / len(rows)
        heights = wrong + _penalties(model, plane, self.viewport)
        codes = depth_codes(heights / (heights.max() or 1))
        surface = Raster(codes, self.viewport.box, "depth", name="surface")
        return Drawing(
            [surface], _caption(model, plane, rows), links=_walls(model, plane), payload=heights
        )


def _walls(model: Linear, plane: WeightPlane) -> Walls:
    """The weights that put each point on the boundary or, in a regression, on the fit."""
    lines, regress = plane.restrict(model.design), model.task is Task.REGRESS
    lines[:, 2] -= model.targets if regress else model.boundary
    return Walls(model.train, model.data.labels[model.train] * (not regress), lines)


def _passes(model: Linear) -> list[tuple[int, Ints]]:
    """The lattice's side and the points to use, coarse first. A quadratic is quick at once."""
    if model.loss is SQUARE:
        return [(96, np.arange(len(model.train)))]
    rows = sample(len(model.train), MOST_POINTS)
    return [(28, rows[sample(len(rows), 200)]), (96, rows)]


def _caption(model: Linear, plane: WeightPlane, rows: Ints) -> list[Phrase]:
    title = "J + λR" if model.penalty.active else model.cost_name[0].upper() + model.cost_name[1:]
    words = Phrase(f"{title}{plane.words(model)}; darker is higher.  ")
    return [words, *sample_note(len(rows), len(model.train))]


def _costs(
    model: Linear, plane: WeightPlane, lattice: Viewport, rows: Ints
) -> Generator[None, None, Floats]:
    places = np.column_stack([lattice.centres(), np.ones(lattice.rows * lattice.columns)])
    lines, targets = plane.restrict(model.design[rows]), model.targets[rows]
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

    def subject(self, moment: Moment) -> Hashable:
        return cost_key(moment)

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and len(moment.now.state.weights) <= 200

    def is_heavy(self, moment: Moment) -> bool:
        return True

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model = moment.now.model_as(Linear)
        if (best := model.optimum()) is None:
            yield Drawing()
            return
        place = WeightPlane.of(moment.now, None).place(best)
        mark = Dots(place[None], 14, "cross", ink="feasible", name="optimum")
        is_one_of_many = model.loss is SQUARE and not model.penalty.l1 and not model.solution[1]
        words = "one of many optima" if is_one_of_many else "optimum"
        # Off the plane, it need not lie over the lowest place of the surface.
        words += " (projected)" if len(best) > 2 else ""
        yield Drawing([mark], keyed("+", "feasible", words))
