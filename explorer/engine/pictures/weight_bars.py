"""The weights as bars, on a scale that shows large and small ones together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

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
    class_ink,
    keyed,
    level,
    rectangles,
)
from explorer.engine.viewport import Box
from explorer.learn.features import monomials
from explorer.learn.linear import Linear
from explorer.learn.words import figure, monomial_name

MOST_BARS = 700


@dataclass(frozen=True)
class WeightBars(Picture[Drawing]):
    pointer: float | None = None

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model = moment.now.model_as(Linear)
        whole = moment.now.state.weights.reshape(model.outputs, -1)
        weights = whole[:, : MOST_BARS // model.outputs]
        count = weights.shape[1]
        terms = monomials(moment.data.dimensions, model.features.degree)[not model.features.bias :]
        names = [monomial_name(term, moment.data.feature_names) or "bias" for term in terms[:count]]
        # Linear near 0 and logarithmic beyond, fixed by the targets, so that shrinking shows.
        unit = round_up(model.target_size, (1,)) / 100
        top = max(round_up(float(np.abs(whole).max()), (1,)), 1000 * unit)
        box = Box(-0.7, count - 0.3, -np.arcsinh(top / unit) - 0.6, np.arcsinh(top / unit) + 0.6)
        shapes: list[Shape] = [Lines(level(0, box), ink="faint")]
        width = 0.76 / model.outputs
        for output, row in enumerate(weights):
            left = np.arange(count) - 0.38 + output * width
            ink = class_ink(model.classes[output]) if model.one_score_per_class else "accent"
            shapes.append(
                Areas(
                    rectangles(left, left + width, 0, np.arcsinh(row / unit)), ink=ink, name="bars"
                )
            )
            shapes.append(
                Dots(
                    np.column_stack([left + width / 2, 0 * left])[row == 0], 7, "knob", name="zeros"
                )
            )
        if self.pointer is not None:
            at = int(np.clip(round(self.pointer), 0, count - 1))
            text = f"{names[at]}: " + ", ".join(figure(value) for value in weights[:, at])
            shapes.append(Text((at, box.top), text, (0.5, 0), (0, 4), boxed=True, name="reading"))
        caption = [
            Phrase(
                f"‖w‖ = {figure(float(np.linalg.norm(whole.ravel() * model.penalty.covers)))}   ",
                "ink",
            )
        ]
        if zeros := np.count_nonzero(whole == 0):
            caption += keyed("○", "ink", f"{zeros} exactly 0")
        if count < whole.shape[1]:
            caption.append(Phrase(f"The first {count} of {whole.shape[1]} features.  "))
        if model.standardized:
            caption.append(Phrase("These multiply the standardized features."))
        powers = round(np.log10(top / unit))
        sizes = [unit * 10.0**power for power in range(powers, 0, -max(1, -(-powers // 3)))]
        ticks = [(float(np.arcsinh(v / unit)), figure(v)) for v in (0, *sizes, *np.negative(sizes))]
        room = max(2, 44 // (2 + min(12, max(map(len, names)))))
        labels = [(float(at), _short(names[at])) for at in range(0, count, -(-count // room))]
        yield Drawing(
            shapes, caption, Chart(box, "feature", "weight (log scale)", 0, labels, ticks)
        )


def _short(name: str) -> str:
    return name if len(name) <= 12 else name[:11] + "…"
