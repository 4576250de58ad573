"""A plane through weight space: two weights vary, and the others are held."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import subscript
from explorer.engine.half_planes import nearest_part
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Follows, Picture
from explorer.engine.scales import steady
from explorer.engine.shapes import Chart, evenly
from explorer.engine.viewport import Box
from explorer.learn.linear import Linear
from explorer.learn.losses import SQUARE
from explorer.learn.model import Status
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.separation import is_separable
from explorer.learn.words import figure

PATH_POINTS = 120


class WeightPlane(NamedTuple):
    free: tuple[int, int]
    anchor: Floats  # gives the held weights

    @staticmethod
    def of(standing: Standing, held: float | None) -> "WeightPlane":
        """With three weights the third is `held`; with more, the rest have their present values."""
        model, anchor = standing.model_as(Linear), standing.state.weights.copy()
        with_bias = (1, 0) if len(anchor) == 2 else (1, 2)
        free = with_bias if model.features.bias else (0, 1)
        if len(anchor) == 3 and held is not None:
            anchor[3 - sum(free)] = held
        anchor[list(free)] = 0
        return WeightPlane(free, anchor)

    def place(self, weights: Floats) -> Floats:
        return weights[..., list(self.free)]

    def weights_at(self, xy: Floats) -> Floats:
        weights = np.tile(self.anchor, (*xy.shape[:-1], 1))
        weights[..., list(self.free)] = xy
        return weights

    def restrict(self, rows: Floats) -> Floats:
        """Each row's product with the weights, as (a, b, c) in a·u + b·v + c."""
        return np.column_stack([self.place(rows), rows @ self.anchor])

    def held_value(self, weights: Floats) -> float | None:
        return float(weights[3 - sum(self.free)]) if len(weights) == 3 else None

    def held_name(self, model: Linear) -> str:
        return weight_name(model, 3 - sum(self.free)).split()[-1]

    def words(self, model: Linear) -> str:
        if (held := self.held_value(self.anchor)) is not None:
            return f" at {self.held_name(model)} = {figure(held, 3)}"
        others = len(self.anchor) - 2
        return f" with the other {others} weights as they are now" if others else ""

    def chart(self, model: Linear, box: Box) -> Chart:
        note = " (standardized)" if model.standardized else ""
        across, up = (weight_name(model, index) + note for index in self.free)
        return Chart(box, across, up, 1.0 if 1 / 6 < box.width / box.height < 6 else 0.0)


def weight_name(model: Linear, index: int) -> str:
    number = index + (not model.features.bias)
    return "w" + subscript(number) if number else "bias w₀"


def path_weights(standing: Standing, until: int | None = None) -> Floats:
    """The weights along the way, with every step of a short run and fewer of a long one."""
    history = standing.run.history
    count = history.count_until(standing.step if until is None else until)
    early = min(count, PATH_POINTS // 2)
    later = np.geomspace(early, count, PATH_POINTS // 2).round().astype(int) - 1
    chosen = np.union1d(evenly(early, early), later)
    rows = [history.records[index].state.weights for index in chosen]
    return np.array([*rows, standing.state.weights] if until is None else rows)


class Aim(NamedTuple):
    """Where a view of weight space should look."""

    chart: Chart
    held: float | None
    settled: bool  # False while the run's destination is a guess


@dataclass(frozen=True)
class PathAim(Picture[Aim]):
    """At the whole path, and at the run's final value of the held weight."""

    follows = Follows.RUN

    def subject(self, moment: Moment) -> Hashable:
        milestones = tuple((each.run, each.run.milestone) for each in moment.standings)
        return milestones, _is_set_by_hand(moment)

    def make(self, moment: Moment) -> Iterator[Aim]:
        now = moment.now
        model, plane, path = now.model_as(Linear), WeightPlane.of(now, None), _sane_path(now)
        others = [_sane_path(pin) for _, pin in same_space_pins(moment)]
        places = plane.place(np.vstack([path, *others]))
        if model.loss is SQUARE and len(plane.anchor) <= 3:
            places = np.vstack([places, plane.place(model.solution[0])])
            if now.run.status is Status.DIVERGED:
                path = model.solution[0][None]
        settled = all(standing.run.milestone is not None for standing in moment.standings)
        held = plane.held_value(now.state.weights if _is_set_by_hand(moment) else path[-1])
        yield Aim(plane.chart(model, _box_for(places)), held, settled)


@dataclass(frozen=True)
class RegionAim(PathAim):
    """At the feasible region, on a slice that cuts it."""

    def is_heavy(self, moment: Moment) -> bool:
        return True

    def make(self, moment: Moment) -> Iterator[Aim]:
        now = moment.now
        model, path = now.model_as(LinearClassifier), _sane_path(now)
        plane = WeightPlane.of(now, None)
        by_hand = _is_set_by_hand(moment)
        held = plane.held_value(now.state.weights if by_hand else path[-1])
        region = nearest_part(WeightPlane.of(now, held).restrict(model.signed))
        inside = model.separation.weights
        if region is None and inside is not None and held is not None and not by_hand:
            size = np.linalg.norm(path[-1]) or 1.0
            held = plane.held_value(inside * size / np.linalg.norm(inside))
            region = nearest_part(WeightPlane.of(now, held).restrict(model.signed))
        box = _box_for(plane.place(path))
        if region:
            corners = np.reshape(region, (2, 2)).T
            box = _box_for(np.vstack([plane.place(path), corners]))
            # A slice is open-ended exactly where the points can be separated without its weight.
            bounded = not is_separable(plane.place(model.signed))
            if bounded and max(region.width, region.height) < 0.04 * max(box.width, box.height):
                box = steady(Box.around(corners, margin=1.5))
        yield Aim(plane.chart(model, box), held, now.run.milestone is not None)


def _is_set_by_hand(moment: Moment) -> bool:
    """Then the plane goes through the weights, so that they lie on the picture they are over."""
    return moment.scene.start is not None and moment.now.step == 0


def same_space_pins(moment: Moment) -> list[tuple[str, Standing]]:
    space = moment.scene.weights_key()
    return [(ink, pin) for ink, pin in moment.pins if pin.run.scene.weights_key() == space]


def _sane_path(standing: Standing) -> Floats:
    """The path up to the run's milestone, without the steps on which it flies off."""
    run = standing.run
    until = run.head.step if run.milestone is None else run.milestone
    if run.status is Status.DIVERGED:
        records = run.history.records
        until = max(
            r.step for r in records if r.objective <= 6 * records[0].objective or r is records[0]
        )
    return path_weights(standing, until)


def _box_for(places: Floats) -> Box:
    low, high = places.min(axis=0), places.max(axis=0)
    sizes = high - low
    least = 0.2 * sizes.max() if sizes.any() else max(2 * np.abs(high).max(), 2.0)
    if sizes.min() > 0 and sizes.max() > 50 * sizes.min():
        least = 0  # weights in very different units
    return steady(Box.about((low + high) / 2, *np.maximum(1.25 * sizes, least)))
