"""A query's neighbours as bars, nearest first, and what that query costs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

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
        labels = data.labels[rows] * (data.task is Task.CLASSIFY)
        box = Box(0.3, ranks[-1] + 0.7, 0, round_up(1.15 * heights[-1], (1, 2, 5)))
        half = 0.4 * ranks[-1] / len(ranks)
        bars = rectangles(ranks - half, ranks + half, 0, np.maximum(heights, 0.01 * box.top))
        shapes: list[Shape] = [
            Areas(
                bars[(labels == label) & (voting == (ranks <= model.k))],
                ink=class_ink(label),
                opacity=1 if voting else 0.28,
                name="voters" if voting else "",
            )
            for label in np.unique(labels)
            for voting in (True, False)
        ]
        cut = model.k + 0.5
        shapes += [
            Lines(upright(cut, box), dashed=True),
            Text((cut, box.top), f"k = {model.k}", (1, 0), (-5, 2), bold=True),
        ]
        count, inputs = len(model.train), data.dimensions
        caption = [
            Phrase(Ballot.at(model, x).words(model) + ".  ", "ink", bold=True),
            Phrase(
                f"Training costs nothing; a query by brute force costs N·d = {count * inputs:,} "
                f"differences, and about N log₂ N = {count * math.log2(count):,.0f} to sort."
            ),
        ]
        up = "standardized distance" if model.settings[STANDARDIZE] else "distance"
        chart = Chart(
            box, "neighbour, nearest first", up, across_ticks=whole_ticks(1, int(ranks[-1]))
        )
        yield Drawing(
            shapes, caption, chart, Spots(rows, np.column_stack([ranks, heights]), 14, 24)
        )
