"""The confusion matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Ints
from explorer.engine.links import Spots
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.roles import ROLE_TITLES
from explorer.engine.shapes import Areas, Chart, Drawing, Phrase, Shape, Text, rectangles, shortened
from explorer.engine.viewport import Box
from explorer.learn.metrics import confusion
from explorer.learn.words import counted, percent

MOST_CLASSES_WITH_ZEROS = 5  # in a larger matrix, the zeros would crowd out the rest


@dataclass(frozen=True)
class Confusion(Picture[Drawing]):
    """Of the most held-out points that may be shown. Its payload is the matrix."""

    def make(self, moment: Moment) -> Iterator[Drawing]:
        data, role = moment.data, moment.visible_roles()[-1]
        rows, classes = data.rows(role), len(data.class_names)
        predicted, actual = moment.now.predictions(role), data.labels[rows]
        counts = confusion(predicted, actual, classes)
        points = counted(len(rows), f"{ROLE_TITLES[role]} point")
        caption = [Phrase(f"The {points}: {percent(np.trace(counts) / len(rows))} right.")]
        links = Spots(rows, np.column_stack([predicted, -actual]).astype(float), 30, 24)
        yield Drawing(_cells(counts), caption, _chart(data.class_names), links, payload=counts)


def _cells(counts: Ints) -> list[Shape]:
    shapes: list[Shape] = []
    for (true, said), count in np.ndenumerate(counts):
        if not count and len(counts) > MOST_CLASSES_WITH_ZEROS:
            continue
        cell = rectangles(said - 0.47, said + 0.47, -true - 0.45, -true + 0.45)
        ink = "faint" if not count else "feasible" if true == said else "mistake"
        shapes += [
            Areas(cell, ink=ink, opacity=0.12 + 0.45 * count / counts.max()),
            Text((said, -true), f"{count:,}", bold=bool(count)),
        ]
    return shapes


def _chart(class_names: Sequence[str]) -> Chart:
    classes = len(class_names)
    names = [shortened(name, max(2, min(10, 40 // classes))) for name in class_names]
    return Chart(
        Box(-0.5, classes - 0.5, 0.5 - classes, 0.5),
        "predicted",
        "actual",
        across_ticks=list(enumerate(names)),
        up_ticks=[(-index, name) for index, name in enumerate(names)],
    )
