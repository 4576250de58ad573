"""The class that k-nearest neighbours predicts at every pixel, without asking at every pixel.

Moving a query by r changes its distance to any point by at most r. So the distances from the
centre of a block of pixels can prove that one class wins all over the block. Blocks that resist
proof are split. Once they are small, only a shortlist of points can vote anywhere in them, and
their pixels are counted out against that list, all at once.
"""

from collections.abc import Generator, Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from explorer.data.arrays import Floats, Ints, Mask
from explorer.learn.neighbours import (
    DROPPED_BITS,
    TOLERANCE,
    Neighbours,
    kd_tree,
    length,
    vote_weights,
    winners,
)

FIRST_SIDE = 64  # pixels; a power of two, so that it halves down to one
SMALL_AREA = 64  # pixels; below this, counting the votes is cheaper than more proofs

# Work is counted in distances measured against a shortlist, each about 10 ns with its vote.
CHUNK = 200_000
SLOW = 2_000_000
TREE_WORK = 12  # to put a point into a tree, or to get a neighbour out of it
QUERY_OVERHEAD = 6  # a query costs as much as this many more neighbours


def neighbour_map(
    neighbours: Neighbours, xs: Floats, ys: Floats, k: int, by_distance: bool, classes: int
) -> Iterator[tuple[Ints, bool] | None]:
    """Yield None between chunks of work, and (image[y, x], True) at the end.

    Slow work also yields (image, False) now and then: a coarse picture, finer each time.
    """
    painter = _Painter(neighbours, xs, ys, k, by_distance, classes)
    done, next_pause, next_preview = 0, CHUNK, SLOW
    for work in painter.paint():
        done += work
        if done >= next_preview and painter.covered:
            next_pause, next_preview = done + CHUNK // 2, 2 * done
            yield painter.image(), False
        elif done >= next_pause:
            next_pause = done + CHUNK // 2
            yield None
    yield painter.image(), True


class _Blocks(NamedTuple):
    """Equal rectangles of pixels, each with the classes that may have a vote somewhere in it."""

    height: int
    width: int
    rows: Ints  # counted in blocks, not in pixels
    columns: Ints
    contenders: Mask

    @property
    def area(self) -> int:
        return self.height * self.width

    def only(self, chosen: Ints | Mask | slice) -> Self:
        return self._replace(
            rows=self.rows[chosen], columns=self.columns[chosen], contenders=self.contenders[chosen]
        )

    def split(self, up: int, across: int) -> "_Blocks":
        row, column = np.divmod(np.arange(up * across), across)
        return _Blocks(
            self.height // up,
            self.width // across,
            (up * self.rows[:, None] + row).ravel(),
            (across * self.columns[:, None] + column).ravel(),
            self.contenders.repeat(up * across, axis=0),
        )


class _Painter:
    """Fills in one image. Its generators yield how much work they have just done."""

    def __init__(
        self,
        neighbours: Neighbours,
        xs: Floats,
        ys: Floats,
        k: int,
        by_distance: bool,
        classes: int,
    ) -> None:
        self.neighbours = neighbours
        self.order = neighbours.order
        self.k = min(k, len(neighbours.x))
        self.by_distance = by_distance
        self.classes = classes
        self.rows, self.columns = len(ys), len(xs)
        # Repeat the last pixel until the blocks fit.
        self.xs, self.ys = (np.append(a, a[-1:].repeat(-len(a) % FIRST_SIDE)) for a in (xs, ys))
        self.canvas = np.zeros((len(self.ys), len(self.xs)), dtype=np.min_scalar_type(classes))
        self.covered = False

    def image(self) -> Ints:
        return self.canvas[: self.rows, : self.columns].copy()

    def paint(self) -> Iterator[int]:
        self.voters = self.neighbours.voters(self.k)
        self.labels = self.neighbours.targets[self.voters.rows].astype(np.intp)
        yield TREE_WORK * len(self.labels)
        self.present = np.flatnonzero(np.bincount(self.labels))
        self.trees = []
        for label in self.present:
            self.trees.append(kd_tree(self.voters.x.compress(self.labels == label, axis=0)))
            yield TREE_WORK * self.trees[-1].n

        rows, columns = np.indices(np.array(self.canvas.shape) // FIRST_SIDE).reshape(2, -1)
        everyone = np.ones((len(rows), len(self.present)), dtype=bool)
        blocks = _Blocks(FIRST_SIDE, FIRST_SIDE, rows, columns, everyone)
        while len(blocks.rows) and blocks.area > 1:
            blocks, reach = yield from self._prove(blocks)
            self.covered = True
            if blocks.area <= SMALL_AREA:
                blocks = yield from self._count_out(blocks, reach)
            blocks = self._split(blocks)
        yield from self._ask(blocks)

    def _prove(self, blocks: _Blocks) -> Generator[int, None, tuple[_Blocks, Floats]]:
        """Paint each block as its centre votes. Return those still in doubt, with their reach."""
        centres, radii = self._circles(blocks)
        proven, reach = np.empty(len(radii), dtype=bool), np.empty(len(radii))
        contenders = np.empty_like(blocks.contenders)
        cost = TREE_WORK * (self.k + QUERY_OVERHEAD) * blocks.contenders.sum(axis=1)
        for chunk in _chunks(cost):
            distances = np.full((*contenders[chunk].shape, self.k), np.inf)
            for index, tree in enumerate(self.trees):
                asking = blocks.contenders[chunk, index]
                found, _ = tree.query(centres[chunk][asking], self.k, p=self.order)
                distances[asking, index] = found.reshape(-1, self.k)
            leaders, proven[chunk], reach[chunk] = _forecast(
                distances, radii[chunk], self.by_distance
            )
            contenders[chunk] = distances[:, :, 0] <= reach[chunk, None]
            self._fill(blocks.only(chunk), self.present[leaders, None, None])
            yield int(cost[chunk].sum())
        return blocks._replace(contenders=contenders).only(~proven), reach[~proven]

    def _count_out(self, blocks: _Blocks, reach: Floats) -> Generator[int, None, _Blocks]:
        """Finish the blocks with few points in reach. Return the crowded ones."""
        centres, _ = self._circles(blocks)
        tree = self.voters.tree
        counts = np.empty(len(reach), dtype=np.intp)
        cost = np.full(len(reach), TREE_WORK * (self.k + QUERY_OVERHEAD))
        for chunk in _chunks(cost):
            counts[chunk] = tree.query_ball_point(
                centres[chunk], reach[chunk], p=self.order, return_length=True
            )
            yield int(cost[chunk].sum())

        crowded = counts > min(TREE_WORK * (self.k + QUERY_OVERHEAD), 2**DROPPED_BITS)
        # A chunk's lists are all as long as its longest, so keep like with like.
        queue = np.argsort(counts)[: np.count_nonzero(~crowded)]
        cost = (blocks.area + TREE_WORK) * (counts[queue] + QUERY_OVERHEAD)
        for chunk in _chunks(cost):
            chosen = queue[chunk]
            _, shortlists = tree.query(centres[chosen], counts[chosen[-1]], p=self.order)
            self._vote(blocks.only(chosen), np.sort(shortlists.reshape(len(chosen), -1)))
            yield int(cost[chunk].sum())
        return blocks.only(crowded)

    def _vote(self, blocks: _Blocks, shortlists: Ints) -> None:
        """Hold the vote at every pixel, among the voters on its block's sorted shortlist."""
        count, slots = shortlists.shape
        xs, ys = self._pixels(blocks)
        dx = self.voters.x[shortlists, 0][:, None, None, :] - xs[:, None, :, None]
        dy = self.voters.x[shortlists, 1][:, None, None, :] - ys[:, :, None, None]
        # Positive floats sort as their bits do. With the slot in the bits that a distance leaves
        # free, one plain sort ranks by distance, applies the tie rule and says who is who.
        keys = length([dx, dy], self.order).view(np.int64)
        keys |= np.arange(slots)
        keys.sort()
        keys = keys[..., : self.k]
        slot = keys & (2**DROPPED_BITS - 1)
        distances = (keys - slot).view(np.float64).reshape(-1, self.k)
        slot += slots * np.arange(count)[:, None, None, None]
        self._elect(blocks, distances, self.labels[shortlists].take(slot).reshape(-1, self.k))

    def _ask(self, pixels: _Blocks) -> Iterator[int]:
        """Where even a pair of pixels has a crowd in reach, ask at each."""
        cost = np.full(len(pixels.rows), 2 * TREE_WORK * (self.k + QUERY_OVERHEAD))
        for chunk in _chunks(cost):
            some = pixels.only(chunk)
            distances, rows = self.neighbours.nearest(np.hstack(self._pixels(some)), self.k)
            self._elect(some, distances, self.neighbours.targets[rows].astype(np.intp))
            yield int(cost[chunk].sum())

    def _elect(self, blocks: _Blocks, distances: Floats, labels: Ints) -> None:
        elected = winners(labels, vote_weights(distances, self.by_distance), self.classes)
        self._fill(blocks, elected.reshape(-1, blocks.height, blocks.width))

    def _fill(self, blocks: _Blocks, labels: Ints) -> None:
        tiles = self.canvas.reshape(-1, blocks.height, len(self.xs) // blocks.width, blocks.width)
        tiles[blocks.rows, :, blocks.columns, :] = labels

    def _pixels(self, blocks: _Blocks) -> tuple[Floats, Floats]:
        """The xs and the ys of each block's pixels."""
        return (
            self.xs.reshape(-1, blocks.width)[blocks.columns],
            self.ys.reshape(-1, blocks.height)[blocks.rows],
        )

    def _circles(self, blocks: _Blocks) -> tuple[Floats, Floats]:
        """Each block's centre, and the distance from there to its farthest pixel."""
        xs, ys = self._pixels(blocks)
        low, high = np.array([xs[:, 0], ys[:, 0]]), np.array([xs[:, -1], ys[:, -1]])
        centres = (low + high) / 2
        return centres.T, length(list(np.maximum(centres - low, high - centres)), self.order)

    def _split(self, blocks: _Blocks) -> _Blocks:
        """Halve the sides that are long as distances go, which pixels need not reflect."""
        tall = self.ys[blocks.height - 1] - self.ys[0]
        wide = self.xs[blocks.width - 1] - self.xs[0]
        up = 2 if blocks.height > 1 and 2 * tall >= wide else 1
        across = 2 if blocks.width > 1 and 2 * wide >= tall else 1
        parts = blocks.split(up, across)
        return parts.only(
            (parts.rows * parts.height < self.rows) & (parts.columns * parts.width < self.columns)
        )


def _forecast(distances: Floats, radii: Floats, by_distance: bool) -> tuple[Ints, Mask, Floats]:
    """From distances[block, class, j], the centre's distance to the class's j-th nearest point:

    the class that leads at the centre, whether it is sure to win within the radius,
    and the reach, beyond which no point gets a vote there.
    """
    count, _, k = distances.shape
    blocks = np.arange(count)
    kth = np.sort(distances.reshape(count, -1))[:, k - 1]
    radii = radii + TOLERANCE * (radii + kth) + 1e-150
    reach = kth + 2 * radii

    def total(voting: Mask, distances: Floats) -> Floats:
        votes = voting / np.maximum(distances, 1e-300) if by_distance else voting
        return np.asarray(votes @ np.ones(k))

    leaders = total(distances <= kth[:, None, None], distances).argmax(axis=1)
    own, rivals = distances[blocks, leaders], distances.copy()
    rivals[blocks, leaders] = np.inf
    # The leader's j-th point votes if it is nearer than the (k + 1 − j)-th of all the others,
    # even after it has fallen back by r and they have gained r.
    others = np.sort(rivals.reshape(count, -1))[:, k - 1 :: -1]
    sure = own + 2 * radii[:, None] < others
    # A rival can at best take all the other seats, with those of its points that are in reach.
    possible = ~sure[:, None, ::-1] & (rivals <= reach[:, None, None])
    least = total(sure, own + radii[:, None])
    most = total(possible, rivals - radii[:, None, None]).max(axis=1)
    return leaders, least > most, reach


def _chunks(costs: Ints) -> list[slice]:
    """Cut a list of jobs into runs that each cost about one chunk."""
    starts = np.flatnonzero(np.diff(np.cumsum(costs) // CHUNK, prepend=-1))
    return [slice(start, stop) for start, stop in pairwise([*starts, len(costs)])]
