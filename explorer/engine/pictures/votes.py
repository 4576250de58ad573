"""A query's neighbours as bars, nearest first, and what that query costs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Task
from explorer.engine.links import Spots
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.probe import Ballot, query_at
from explorer.engine.scales import round_up, whole_ticks
from explorer.engine.shapes import (
    XY,
    Areas,
    Chart,
    Drawing,
    Lines,
    Phrase,
    Shape,
    Text,
    class_ink,
    evenly,
    rectangles,
    upright,
)
from explorer.engine.viewport import Box
from explorer.learn.models.knn import Knn
from explorer.learn.recipe import STANDARDIZE

MOST_BARS = 300


@dataclass(frozen=True)
class Votes(Picture[Drawing]):
    place: XY | None

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, data = moment.now.model_as(Knn), moment.data
        x = query_at(moment, self.place).x
        distances, rows = (part[0] for part in model.nearest(x, max(12, int(1.6 * model.k))))
        shown = evenly(len(rows), MOST_BARS)
        ranks, heights, rows = shown + 1, distances[shown], model.train[rows[shown]]
        labels = data.labels[rows] if data.task is Task.CLASSIFY else np.zeros_like(rows)
        box = Box(0.3, ranks[-1] + 0.7, 0, round_up(1.15 * heights[-1], (1, 2, 5)))
        cut = model.k + 0.5
        anchor, offset = ((1.0, 0), (-5.0, 2)) if cut > box.centre[0] else ((0.0, 0), (5.0, 2))
        shapes = [
            *_bars(ranks, np.maximum(heights, 0.01 * box.top), labels, model.k),
            Lines(upright(cut, box), dashed=True),
            Text((cut, box.top), f"k = {model.k}", anchor, offset, bold=True),
        ]
        caption = [Phrase(Ballot.at(model, x).words(model) + ".  ", "ink", bold=True)]
        if len(shown) < len(distances):
            caption.append(Phrase(f"{len(shown)} of the nearest {len(distances):,} are drawn.  "))
        caption.append(_price(len(model.train), data.dimensions))
        up = "standardized distance" if model.settings[STANDARDIZE] else "distance"
        ticks = whole_ticks(1, int(ranks[-1]))
        chart = Chart(box, "neighbour, nearest first", up, across_ticks=ticks)
        links = Spots(rows, np.column_stack([ranks, heights]), 14, 24)
        yield Drawing(shapes, caption, chart, links)


def _bars(ranks: Ints, heights: Floats, labels: Ints, k: int) -> list[Shape]:
    """In their classes' colours, and pale beyond the k that vote."""
    half, votes = 0.4 * ranks[-1] / len(ranks), ranks <= k
    bars = rectangles(ranks - half, ranks + half, 0, heights)
    shapes: list[Shape] = []
    for label in np.unique(labels):
        alike, ink = labels == label, class_ink(label)
        shapes.append(Areas(bars[alike & votes], ink=ink, name="voters"))
        shapes.append(Areas(bars[alike & ~votes], ink=ink, opacity=0.28))
    return shapes


def _price(count: int, inputs: int) -> Phrase:
    return Phrase(
        f"Training costs nothing; a query by brute force costs N·d = {count * inputs:,} "
        f"differences, and about N log₂ N = {count * math.log2(count):,.0f} to sort."
    )
