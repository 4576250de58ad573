"""The weights as bars, on a scale that shows large and small ones together."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.scales import round_up
from explorer.engine.shapes import (
    Areas,
    Chart,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    Text,
    Ticks,
    class_ink,
    keyed,
    level,
    rectangles,
    shortened,
)
from explorer.engine.viewport import Box
from explorer.learn.features import monomials
from explorer.learn.linear import Linear
from explorer.learn.words import figure, monomial_name

MOST_BARS = 700
LETTERS = 12  # of a feature's name under its bar


@dataclass(frozen=True)
class WeightBars(Picture[Drawing]):
    pointer: float | None = None

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model = moment.now.model_as(Linear)
        whole = moment.now.state.weights.reshape(model.outputs, -1)
        weights = whole[:, : MOST_BARS // model.outputs]
        count = weights.shape[1]
        names, scale = _feature_names(model, count), _Scale.of(model, whole)
        reach = float(scale.place(scale.top)) + 0.6
        box = Box(-0.7, count - 0.3, -reach, reach)
        shapes = [Lines(level(0, box), ink="faint"), *_bars(model, weights, scale)]
        if self.pointer is not None:
            at = int(np.clip(round(self.pointer), 0, count - 1))
            text = f"{names[at]}: " + ", ".join(figure(value) for value in weights[:, at])
            shapes.append(Text((at, box.top), text, (0.5, 0), (0, 4), boxed=True, name="reading"))
        chart = Chart(box, "feature", "weight (log scale)", 0, _name_ticks(names), scale.ticks())
        yield Drawing(shapes, _caption(model, whole, count), chart)


class _Scale(NamedTuple):
    """Linear near 0 and logarithmic beyond. The targets fix it, so that shrinking shows."""

    unit: float
    top: float

    @staticmethod
    def of(model: Linear, weights: Floats) -> "_Scale":
        unit = round_up(model.target_size, (1,)) / 100
        return _Scale(unit, max(round_up(float(np.abs(weights).max()), (1,)), 1000 * unit))

    def place(self, weights: Floats | float) -> Floats:
        return np.asarray(np.arcsinh(weights / self.unit))

    def ticks(self) -> Ticks:
        powers = round(math.log10(self.top / self.unit))
        sizes = [self.unit * 10.0**power for power in range(powers, 0, -math.ceil(powers / 3))]
        values = (0, *sizes, *np.negative(sizes))
        return [(float(self.place(value)), figure(value)) for value in values]


def _feature_names(model: Linear, count: int) -> list[str]:
    terms = monomials(model.data.dimensions, model.features.degree)
    terms = terms if model.features.bias else terms[1:]
    return [monomial_name(term, model.data.feature_names) or "bias" for term in terms[:count]]


def _name_ticks(names: list[str]) -> Ticks:
    """As many of the names as there is room for."""
    room = max(2, 44 // (2 + min(LETTERS, max(map(len, names)))))
    places = range(0, len(names), math.ceil(len(names) / room))
    return [(float(at), shortened(names[at], LETTERS)) for at in places]


def _bars(model: Linear, weights: Floats, scale: _Scale) -> list[Shape]:
    """Each feature has a bar for each score, and a ring where that is exactly 0."""
    shapes: list[Shape] = []
    width = 0.76 / model.outputs
    for output, row in enumerate(weights):
        left = np.arange(len(row)) - 0.38 + output * width
        ink = class_ink(model.classes[output]) if model.one_score_per_class else "accent"
        feet = np.column_stack([left + width / 2, np.zeros_like(left)])
        shapes += [
            Areas(rectangles(left, left + width, 0, scale.place(row)), ink=ink, name="bars"),
            Dots(feet[row == 0], 7, "knob", name="zeros"),
        ]
    return shapes


def _caption(model: Linear, weights: Floats, drawn: int) -> list[Phrase]:
    length = float(np.linalg.norm(weights.ravel() * model.penalty.covers))
    caption = [Phrase(f"‖w‖ = {figure(length)}   ", "ink")]
    if zeros := np.count_nonzero(weights == 0):
        caption += keyed("○", "ink", f"{zeros} exactly 0")
    if drawn < weights.shape[1]:
        caption.append(Phrase(f"The first {drawn} of {weights.shape[1]} features.  "))
    if model.standardized:
        caption.append(Phrase("These multiply the standardized features."))
    return caption
