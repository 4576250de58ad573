"""Where the flat views of weight space should look."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.half_planes import nearest_part
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.weight_space import WeightPlane, path_weights, same_space_pins
from explorer.engine.scales import steady
from explorer.engine.shapes import Chart, diagonal
from explorer.engine.viewport import Box
from explorer.learn.linear import Linear
from explorer.learn.losses import SQUARE
from explorer.learn.model import Status
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.separation import is_separable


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
            corners = diagonal(region)
            box = _box_for(np.vstack([plane.place(path), corners]))
            # A slice is open-ended exactly where the points can be separated without its weight.
            bounded = not is_separable(plane.place(model.signed))
            if bounded and max(region.width, region.height) < 0.04 * max(box.width, box.height):
                box = steady(Box.around(corners, margin=1.5))
        yield Aim(plane.chart(model, box), held, now.run.milestone is not None)


def _is_set_by_hand(moment: Moment) -> bool:
    """Then the plane goes through the weights, so that they lie on the picture they are over."""
    return moment.scene.start is not None and moment.now.step == 0


def _sane_path(standing: Standing) -> Floats:
    """The path up to the run's milestone, without the steps on which it flies off."""
    run = standing.run
    until = run.head.step if run.milestone is None else run.milestone
    if run.status is Status.DIVERGED:
        first, *later = run.history.records
        sane = (record.step for record in later if record.objective <= 6 * first.objective)
        until = max(sane, default=first.step)
    return path_weights(standing, until)


def _box_for(places: Floats) -> Box:
    low, high = places.min(axis=0), places.max(axis=0)
    sizes = high - low
    least = 0.2 * sizes.max() if sizes.any() else max(2 * np.abs(high).max(), 2.0)
    if sizes.min() > 0 and sizes.max() > 50 * sizes.min():
        least = 0  # weights in very different units
    return steady(Box.about((low + high) / 2, *np.maximum(1.25 * sizes, least)))
