"""The part of a plane that a view shows, and the pixels that show it."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats, Mask


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> Floats:
        return np.array([self.left + self.width / 2, self.bottom + self.height / 2])

    @staticmethod
    def about(centre: Floats, width: float, height: float) -> "Box":
        x, y = map(float, centre)
        # Any narrower, and neighbouring pixels would be the same number.
        width, height = max(width, 1e-11 * abs(x), 1e-100), max(height, 1e-11 * abs(y), 1e-100)
        width, height = float(min(width, 1e305)), float(min(height, 1e305))
        return Box(x - width / 2, x + width / 2, y - height / 2, y + height / 2)

    @staticmethod
    def around(xy: Floats, margin: float = 0.12) -> "Box":
        """The places with a margin. An axis on which they don't differ borrows a size."""
        if not len(xy):
            return Box(-3.5, 3.5, -3.5, 3.5)
        low, high = np.array([[column.min(), column.max()] for column in xy.T]).T
        sizes = high - low
        sizes = np.where(sizes > 0, sizes, sizes.max() or max(np.abs(high).max(), 4.0))
        return Box.about((low + high) / 2, *sizes * (1 + 2 * margin))

    def with_aspect(self, aspect: float) -> "Box":
        """Grown on one axis until width / height is `aspect`."""
        width, height = max(self.width, self.height * aspect), max(self.height, self.width / aspect)
        return Box.about(self.centre, width, height)

    def zoomed(self, factors: Floats, pivot: Floats) -> "Box":
        centre = pivot + (self.centre - pivot) * factors
        return Box.about(centre, self.width * factors[0], self.height * factors[1])

    def shifted(self, by: Floats) -> "Box":
        return Box.about(self.centre + by, self.width, self.height)

    def holds(self, xy: Floats) -> Mask:
        x, y = xy[..., 0], xy[..., 1]
        return (self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top)


class Viewport(NamedTuple):
    """An image of it has one row per y, bottom row first, and one column per x."""

    box: Box
    columns: int
    rows: int

    @property
    def xs(self) -> Floats:
        """The x of each column's centre."""
        return self.box.left + (np.arange(self.columns) + 0.5) * (self.box.width / self.columns)

    @property
    def ys(self) -> Floats:
        return self.box.bottom + (np.arange(self.rows) + 0.5) * (self.box.height / self.rows)

    @property
    def pixel(self) -> Floats:
        """One pixel's width and height, in the plot's units."""
        return np.array([self.box.width / self.columns, self.box.height / self.rows])

    def pixels_between(self, places: Floats, xy: Floats) -> Floats:
        across, up = self.pixel
        squared: Floats = ((places[:, 0] - xy[0]) / across) ** 2 + (
            (places[:, 1] - xy[1]) / up
        ) ** 2
        return np.sqrt(squared)

    def lattice(self, side: int) -> "Viewport":
        """Up to side × side samples, the outer ones on this box's edges, for smooth pictures."""
        columns, rows = (max(2, min(side, count)) for count in (self.columns, self.rows))
        across, up = self.box.width / (columns - 1) / 2, self.box.height / (rows - 1) / 2
        left, right, bottom, top = self.box
        return Viewport(Box(left - across, right + across, bottom - up, top + up), columns, rows)

    def centres(self, rows: slice = slice(None)) -> Floats:
        """The centre of each pixel in those rows, row by row."""
        ys = self.ys[rows]
        return np.array([np.tile(self.xs, len(ys)), np.repeat(ys, self.columns)]).T

    def band(self, rows: slice) -> "Viewport":
        bottom, top = (self.box.bottom + row * self.pixel[1] for row in (rows.start, rows.stop))
        return Viewport(
            self.box._replace(bottom=bottom, top=top), self.columns, rows.stop - rows.start
        )
