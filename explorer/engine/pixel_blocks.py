"""Rectangles of pixels that can be painted whole or split, for drawing an image coarse to fine."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats, Ints, Mask

FIRST_SIDE = 64  # pixels; a power of two, so that it halves down to one


class Blocks(NamedTuple):
    """Rectangles of one size. Their rows and columns are counted in blocks, not in pixels."""

    height: int
    width: int
    rows: Ints
    columns: Ints

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def area(self) -> int:
        return self.height * self.width

    def only(self, chosen: Ints | Mask | slice) -> "Blocks":
        return Blocks(self.height, self.width, self.rows[chosen], self.columns[chosen])


class Canvas:
    """An image of small whole numbers, with one row per y and one column per x."""

    def __init__(self, xs: Floats, ys: Floats, largest: int) -> None:
        self._rows, self._columns = len(ys), len(xs)
        # Repeat the last pixel until the blocks fit.
        self._xs, self._ys = (np.append(a, a[-1:].repeat(-len(a) % FIRST_SIDE)) for a in (xs, ys))
        self._image = np.zeros((len(self._ys), len(self._xs)), dtype=np.min_scalar_type(largest))

    def image(self) -> Ints:
        return self._image[: self._rows, : self._columns].copy()

    def cover(self) -> Blocks:
        rows, columns = np.indices([side // FIRST_SIDE for side in self._image.shape])
        return Blocks(FIRST_SIDE, FIRST_SIDE, rows.ravel(), columns.ravel())

    def fill(self, blocks: Blocks, values: Ints) -> None:
        """Paint values[block, y, x], or anything that broadcasts to it."""
        tiles = self._image.reshape(-1, blocks.height, len(self._xs) // blocks.width, blocks.width)
        tiles[blocks.rows, :, blocks.columns, :] = values

    def pixels(self, blocks: Blocks) -> tuple[Floats, Floats]:
        """The xs and the ys of each block's pixels."""
        return (
            self._xs.reshape(-1, blocks.width)[blocks.columns],
            self._ys.reshape(-1, blocks.height)[blocks.rows],
        )

    def extents(self, blocks: Blocks) -> tuple[Floats, Floats]:
        """Each block's centre (x, y), and the offset from there to its farthest pixel."""
        xs, ys = self.pixels(blocks)
        low, high = np.array([xs[:, 0], ys[:, 0]]).T, np.array([xs[:, -1], ys[:, -1]]).T
        centres = (low + high) / 2
        return centres, np.maximum(centres - low, high - centres)

    def split(self, blocks: Blocks) -> tuple[Blocks, Ints]:
        """Halves or quarters of the blocks, and the block that each came from.

        They tend to squares in the plane, which may be far from squares on the screen.
        """
        tall = self._ys[blocks.height - 1] - self._ys[0]
        wide = self._xs[blocks.width - 1] - self._xs[0]
        up = 2 if blocks.height > 1 and 1.5 * tall >= wide else 1
        across = 2 if blocks.width > 1 and 1.5 * wide >= tall else 1
        parents, row, column = np.indices((blocks.size, up, across)).reshape(3, -1)
        height, width = blocks.height // up, blocks.width // across
        rows, columns = up * blocks.rows[parents] + row, across * blocks.columns[parents] + column
        visible = (rows * height < self._rows) & (columns * width < self._columns)
        return Blocks(height, width, rows, columns).only(visible), parents[visible]
