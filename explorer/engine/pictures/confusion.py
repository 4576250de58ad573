"""The confusion matrix."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.links import Spots
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.figures import ROLE_TITLES
from explorer.engine.shapes import Areas, Chart, Drawing, Phrase, Shape, Text, rectangles
from explorer.engine.viewport import Box
from explorer.learn.metrics import confusion
from explorer.learn.words import percent


@dataclass(frozen=True)
class Confusion(Picture[Drawing]):
    """Of the most held-out points that may be shown. Its payload is the matrix."""

    def make(self, moment: Moment) -> Iterator[Drawing]:
        data, role = moment.data, moment.visible_roles()[-1]
        rows, classes = data.rows(role), len(data.class_names)
        predicted, actual = moment.now.predictions(role), data.labels[rows]
        counts = confusion(predicted, actual, classes)
        shapes: list[Shape] = []
        for true, said in zip(*np.nonzero(counts + (classes <= 5)), strict=True):
            count = counts[true, said]
            cell = rectangles(said - 0.47, said + 0.47, -true - 0.45, -true + 0.45)
            strength = 0.12 + 0.45 * count / counts.max()
            ink = "faint" if not count else "feasible" if true == said else "mistake"
            shapes += [
                Areas(cell, ink=ink, opacity=strength),
                Text((said, -true), f"{count:,}", bold=bool(count)),
            ]
        letters = max(2, min(10, 40 // classes))
        names = [
            name if len(name) <= letters else name[: letters - 1] + "…" for name in data.class_names
        ]
        chart = Chart(
            Box(-0.5, classes - 0.5, 0.5 - classes, 0.5),
            "predicted",
            "actual",
            across_ticks=list(enumerate(names)),
            up_ticks=[(-index, name) for index, name in enumerate(names)],
        )
        right = percent(np.trace(counts) / len(rows))
        caption = [Phrase(f"The {len(rows):,} {ROLE_TITLES[role]} points: {right} right.")]
        links = Spots(rows, np.column_stack([predicted, -actual]).astype(float), 30, 24)
        yield Drawing(shapes, caption, chart, links, payload=counts)
