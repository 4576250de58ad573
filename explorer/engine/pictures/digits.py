"""Rows of 64 pixels as 8×8 images, beside their reconstructions."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Picture
from explorer.engine.pictures.roles import visible_rows
from explorer.engine.pictures.tints import depth_codes
from explorer.engine.shapes import (
    Chart,
    Drawing,
    Lines,
    Phrase,
    Raster,
    Shape,
    Text,
    closed,
    invite,
    rectangles,
    sample,
)
from explorer.engine.viewport import Box
from explorer.learn.models.pca import Pca

SIDE, ROWS = 8, 6
USUAL_KS = (0, 1, 2, 4, 8, 16, 32)


def holds_images(data: Dataset) -> bool:
    are_pixels = all(name.lower().startswith("pixel") for name in data.feature_names)
    return data.dimensions == SIDE**2 and are_pixels


@dataclass(frozen=True)
class Digits(Picture[Drawing]):
    lit: int | None = None  # a row to show first

    def make(self, moment: Moment) -> Iterator[Drawing]:
        data, shown = moment.data, visible_rows(moment)
        rows = shown[sample(len(shown), ROWS)]
        if self.lit is not None and self.lit < len(data):
            rows = np.append(self.lit, rows[1:])
        x, darkest = data.x[rows], data.x.max() or 1
        rebuilt, present = _reconstructions(moment.now, x)
        columns = {"actual": x, **rebuilt}
        shapes: list[Shape] = []
        for across, (title, images) in enumerate(columns.items()):
            shapes.append(Text((across + 0.45, 0.1), title, (0.5, 1), bold=title == present))
            shapes += [_tile(image / darkest, across, down) for down, image in enumerate(images)]
        left = list(columns).index(present)
        frame = rectangles(left - 0.04, left + 0.94, -len(rows) + 0.06, 0.04)[0]
        shapes.append(Lines([closed(frame)], 2, ink="accent"))
        caption = [
            Phrase("Each image as the model rebuilds it. "),
            invite("Hover over a point to see it in the top row."),
        ]
        yield Drawing(shapes, caption, Chart(Box(-0.1, len(columns), -ROWS, 0.6), ratio=1))


def _reconstructions(now: Standing, x: Floats) -> tuple[dict[str, Floats], str]:
    """The images under each title, and the title of the model's own."""
    model = now.model
    if not isinstance(model, Pca):
        return {"centre": model.predict(now.state, x)}, "centre"
    axes, kept = model.axes, len(model.kept)
    rebuilt = {f"K={k}": axes.rebuild(x, axes.directions[:k]) for k in sorted({*USUAL_KS, kept})}
    return rebuilt, f"K={kept}"


def _tile(image: Floats, across: int, down: int) -> Raster:
    codes = depth_codes(image.reshape(SIDE, SIDE)[::-1])
    return Raster(codes, Box(across, across + 0.9, -down - 0.9, -down), "grey", name="image")
