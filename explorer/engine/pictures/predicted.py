"""Each prediction against its target, which is true however many inputs there are."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.links import Spots
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.shapes import (
    Chart,
    Drawing,
    Lines,
    Markers,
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
        data, roles = moment.data, moment.visible_roles()
        every = np.concatenate([data.rows(role) for role in roles])
        chosen = sample(len(every), MOST_POINTS)
        rows = every[chosen]
        predictions = np.concatenate([moment.now.predictions(role) for role in roles])[chosen]
        xy = np.column_stack([data.t[rows], predictions])
        box = Box.around(np.column_stack([xy[:, 0], xy[:, 0]]))
        shapes = [
            Lines([np.reshape(box, (2, 2)).T], 1.5, ink="feasible"),
            Markers(
                xy,
                np.zeros_like(rows),
                data.roles[rows],
                min(9, marker_size(len(rows))),
                name="points",
            ),
        ]
        outside = np.count_nonzero(~box.holds(xy))
        caption = keyed(
            "—", "feasible", "perfect" + (f"; {outside:,} out of view" if outside else "")
        )
        chart = Chart(box, f"actual {data.target_name}", "predicted")
        yield Drawing(
            shapes, caption + sample_note(len(rows), len(every), "With"), chart, Spots(rows, xy, 16)
        )
