"""The part of a plane that a view shows, and the pixels that show it."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats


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
