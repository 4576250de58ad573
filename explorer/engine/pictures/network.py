"""The network's diagram: each unit's own map, and each weight's sign and size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.shapes import (
    LEVELS,
    Areas,
    Chart,
    Drawing,
    Lines,
    Phrase,
    Raster,
    Shape,
    Text,
    keyed,
    rectangles,
    segments,
)
from explorer.engine.viewport import Box, Viewport
from explorer.learn.models.network import Network

MOST_UNITS, TILE_SAMPLES = 16, 24
# A weight is drawn with the width of the last of these sizes that it reaches.
SIZES, WIDTHS = (0.0, 0.15, 0.4, 0.8, 1.5, 3.0), (0.4, 0.8, 1.0, 1.7, 2.6, 3.8)


@dataclass(frozen=True)
class NetworkDiagram(Picture[Drawing]):
    """Laid out in pixels."""

    width: int
    height: int
    data_box: Box

    def is_heavy(self, moment: Moment) -> bool:
        return False

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, flat = moment.now.model_as(Network), moment.scene.is_flat
        layers = model.layers(moment.now.state.weights)
        tile, columns = self._layout([min(size, MOST_UNITS) for size in model.sizes])
        half = tile / 2
        boxes = [Box(x - half, x + half, y - half, y + half) for x, y in np.vstack(columns)]
        frames = rectangles(*np.array(boxes).T)
        titles = ["x", *(str(size) for size in model.sizes[1:-1]), "z"]
        shapes = [
            *_edges(layers, columns, np.array([half, 0])),
            *(self._maps(model, layers, boxes) if flat else [Areas(frames, ink="card")]),
            Lines(list(np.concatenate([frames, frames[:, :1]], axis=1)), ink="muted"),
        ]
        for column, title in zip(columns, titles, strict=True):
            shapes.append(Text((column[0, 0], self.height - 8), title, ink="muted"))
        chart = Chart(Box(0, self.width, 0, self.height))
        yield Drawing(shapes, _caption(model.sizes[0], flat), chart)

    def _layout(self, counts: list[int]) -> tuple[float, list[Floats]]:
        """A unit's side, and the centres of each layer's units."""
        fitting = min(0.82 * (self.height - 22) / max(counts), 0.5 * self.width / len(counts))
        tile = max(4.0, min(46, fitting))
        xs = np.linspace(tile / 2 + 6, self.width - tile / 2 - 6, len(counts))
        return tile, [self._column(x, count, tile) for x, count in zip(xs, counts, strict=True)]

    def _maps(self, model: Network, layers: list[Floats], boxes: list[Box]) -> list[Shape]:
        lattice = Viewport(self.data_box, TILE_SAMPLES, TILE_SAMPLES)
        design = model.features.design(lattice.centres()[:, : model.data.dimensions])
        signals = np.vstack(model.activations(layers, design))
        return [_map(signal, box) for signal, box in zip(signals, boxes, strict=True)]

    def _column(self, x: float, count: int, tile: float) -> Floats:
        pitch = min(1.6 * tile, (self.height - 22) / count)
        ys = (self.height - 20) / 2 + pitch * ((count - 1) / 2 - np.arange(count))
        return np.column_stack([np.full(count, x), ys])


def _caption(inputs: int, flat: bool) -> list[Phrase]:
    caption = keyed("■", "class1", "positive") + keyed("■", "class0", "negative")
    caption.append(Phrase("Thicker is larger. "))
    if flat:
        return [*caption, Phrase("Each square is one unit’s output over the data view.")]
    some = f"; {MOST_UNITS} are drawn" if inputs > MOST_UNITS else ""
    return [*caption, Phrase(f"With {inputs} inputs a unit has no map over the data view{some}.")]


def _edges(layers: list[Floats], centres: list[Floats], half: Floats) -> list[Shape]:
    ends, weights = [], []
    for layer, sources, targets in zip(layers, centres, centres[1:], strict=False):
        starts = np.tile(sources + half, (len(targets), 1))
        ends.append(segments(starts, np.repeat(targets - half, len(sources), axis=0)))
        weights.append(layer[:, 1 : 1 + len(sources)].ravel())
    lines, values = np.concatenate(ends), np.concatenate(weights)
    boldness = 0.8 if len(values) < 120 else 0.45
    grade = np.searchsorted(SIZES, np.abs(values)) - 1  # a weight of exactly 0 is not drawn
    return [
        Lines(
            lines[(grade == index) & (np.sign(values) == sign)],
            max(width, 1),
            ink=ink,
            opacity=boldness * min(width, 1),
            name="weights",
        )
        for index, width in enumerate(WIDTHS)
        for sign, ink in ((-1, "class0"), (1, "class1"))
    ]


def _map(signal: Floats, box: Box) -> Raster:
    strength = np.nan_to_num(np.abs(signal) / max(1.0, float(np.abs(signal).max())))
    codes = (np.where(signal > 0, LEVELS, 0) + strength * (LEVELS - 1)).astype(np.uint16)
    return Raster(codes.reshape(TILE_SAMPLES, -1), box, "signed", smooth=True, name="unit")
