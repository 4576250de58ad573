"""A plane through weight space, on which two weights vary, and the paths drawn there."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import subscript
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Picture
from explorer.engine.shapes import Chart, Drawing
from explorer.engine.viewport import Box, Viewport
from explorer.learn.linear import Linear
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
    number = index if model.features.bias else index + 1
    return "w" + subscript(number) if number else "bias w₀"


def path_weights(standing: Standing, until: int | None = None) -> Floats:
    """The weights along the way, with every step of a short run and fewer of a long one."""
    if until is None and not standing.run.scene.has_timeline:
        return standing.state.weights[None]  # solved at once, so it came from nowhere
    history = standing.run.history
    count = history.count_until(standing.step if until is None else until)
    early = min(count, PATH_POINTS // 2)
    later = np.geomspace(early, count, PATH_POINTS // 2).round().astype(int) - 1
    chosen = np.union1d(np.arange(early), later)
    rows = [history.records[index].state.weights for index in chosen]
    return np.array([*rows, standing.state.weights] if until is None else rows)


@dataclass(frozen=True)
class PlanePicture(Picture[Drawing]):
    """A picture of the problem over a `WeightPlane`."""

    viewport: Viewport
    held: float | None

    def subject(self, moment: Moment) -> Hashable:
        now, count = moment.now, len(moment.now.state.weights)
        through_present = count > 3 or (count == 3 and self.held is None)
        return cost_key(moment), (now.run, now.step) if through_present else None


def cost_key(moment: Moment) -> Hashable:
    """Equal for the same objective. The linear program overrides targets of 0 and 1."""
    return moment.scene.problem_key(), moment.now.model_as(Linear).boundary


def same_space_pins(moment: Moment) -> list[tuple[str, Standing]]:
    space = moment.scene.weights_key()
    return [(ink, pin) for ink, pin in moment.pins if pin.run.scene.weights_key() == space]
