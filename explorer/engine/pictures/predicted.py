"""Each prediction against its target, which is true however many inputs there are."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.links import Spots
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.roles import visible_predictions, visible_rows
from explorer.engine.shapes import (
    Chart,
    Drawing,
    Lines,
    Markers,
    diagonal,
    keyed,
    marker_size,
    sample,
    sample_note,
)
from explorer.engine.viewport import Box

MOST_POINTS = 1000


@dataclass(frozen=True)
class Predicted(Picture[Drawing]):
    def make(self, moment: Moment) -> Iterator[Drawing]:
        data, every = moment.data, visible_rows(moment)
        chosen = sample(len(every), MOST_POINTS)
        rows = every[chosen]
        actual = data.t[rows]
        xy = np.column_stack([actual, visible_predictions(moment)[chosen]])
        on_target = np.column_stack([actual, actual])
        box = Box.around(on_target)
        perfect = diagonal(box)
        if not moment.scene.has_timeline and box.holds(xy).mean() < 0.5:
            # While training, the axes stay put instead, and the points come into view.
            reach = Box.around(np.vstack([xy, on_target]))
            box = box._replace(bottom=reach.bottom, top=reach.top)
        size = min(9, marker_size(len(rows)))
        shapes = [
            Lines([perfect], 1.5, ink="feasible"),
            Markers(xy, np.zeros_like(rows), data.roles[rows], size, name="points"),
        ]
        outside = np.count_nonzero(~box.holds(xy))
        words = f"perfect; {outside:,} out of view" if outside else "perfect"
        caption = keyed("—", "feasible", words) + sample_note(len(rows), len(every), "With")
        chart = Chart(box, f"actual {data.target_name}", "predicted")
        yield Drawing(shapes, caption, chart, Spots(rows, xy, 16))
