"""Rows of 64 pixels as 8×8 images, beside their reconstructions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.cost_surface import depth_codes
from explorer.engine.shapes import (
    Chart,
    Drawing,
    Lines,
    Phrase,
    Raster,
    Shape,
    Text,
    invite,
    rectangles,
    sample,
)
from explorer.engine.viewport import Box
from explorer.learn.models.pca import Pca

SIDE, ROWS = 8, 6
USUAL_KS = (0, 1, 2, 4, 8, 16, 32)


def holds_images(data: Dataset) -> bool:
    return data.dimensions == SIDE**2 and all(
        n.lower().startswith("pixel") for n in data.feature_names
    )


@dataclass(frozen=True)
class Digits(Picture[Drawing]):
    lit: int | None = None  # a row to show first

    def make(self, moment: Moment) -> Iterator[Drawing]:
        data, model = moment.data, moment.now.model
        rows = sample(len(data), ROWS)
        if self.lit is not None and self.lit < len(data):
            rows = np.append(self.lit, rows[1:])
        x, present = data.x[rows], 1
        columns = [("actual", x), ("centre", model.predict(moment.now.state, x))]
        if isinstance(model, Pca):
            ks = sorted({*USUAL_KS, len(model.kept)})
            columns[1:] = [
                (f"K = {k}", model.axes.rebuild(x, model.axes.directions[:k])) for k in ks
            ]
            present = 1 + ks.index(len(model.kept))
        shapes: list[Shape] = []
        for across, (title, images) in enumerate(columns):
            shapes.append(
                Text((across + 0.45, 0.1), title.replace(" ", ""), (0.5, 1), bold=across == present)
            )
            shapes += [
                _tile(image / (data.x.max() or 1), across, down)
                for down, image in enumerate(images)
            ]
        frame = rectangles(present - 0.04, present + 0.94, -len(rows) + 0.06, 0.04)[0]
        shapes.append(Lines([np.vstack([frame, frame[:1]])], 2, ink="accent"))
        caption = [
            Phrase("Each image as the model rebuilds it. "),
            invite("Hover over a point to see it in the top row."),
        ]
        yield Drawing(shapes, caption, Chart(Box(-0.1, len(columns), -ROWS, 0.6), ratio=1))


def _tile(image: Floats, across: int, down: int) -> Raster:
    codes = depth_codes(image.reshape(SIDE, SIDE)[::-1])
    return Raster(codes, Box(across, across + 0.9, -down - 0.9, -down), "grey", name="image")
