"""The class that k-nearest neighbours predicts at every pixel, without asking at every pixel.

Moving a query by r changes its distance to any point by at most r. So the distances from the
centre of a block of pixels can prove that one class wins all over the block. Blocks that resist
proof are split. Once they are small, only a shortlist of points can vote anywhere in them, and
their pixels are counted out against that list, all at once.
"""

from collections.abc import Generator, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from explorer.data.arrays import Floats, Ints, Mask
from explorer.engine.pixel_blocks import Blocks, Canvas
from explorer.learn.neighbours import (
    DROPPED_BITS,
    TOLERANCE,
    Neighbours,
    kd_tree,
    length,
    vote_weights,
    winners,
)

SMALL_AREA = 64  # pixels; from here down, counting the votes is cheaper than more proofs
TINY = 1e-150  # a smaller distance has no square, and may be measured as zero

# The unit of work is one pixel measured against one point of a shortlist: 5 to 10 ns.
CHUNK = 200_000
SLOW = 2_000_000
TREE_WORK = 12  # to put a point into a tree, or to get a neighbour out of it
OVERHEAD = 6  # a query or a vote costs as much as this many more neighbours


def neighbour_map(
    neighbours: Neighbours, xs: Floats, ys: Floats, k: int, by_distance: bool, classes: int
) -> Iterator[tuple[Ints, bool] | None]:
    """Yield None between chunks of work, and (image[y, x], True) at the end.

    Slow work also yields (image, False), a coarser picture, whenever the work done has doubled.
    """
    canvas = Canvas(xs, ys, classes)
    painter = _Painter(canvas, neighbours, k, by_distance, classes)
    done, paused_at, next_preview = 0, 0, SLOW
    for work in painter.paint():
        done += work
        if done >= next_preview and painter.has_sketch:
            paused_at, next_preview = done, 2 * done
            yield canvas.image(), False
        elif done - paused_at >= CHUNK // 2:
            paused_at = done
            yield None
    yield canvas.image(), True


class _Doubts(NamedTuple):
    """Blocks that resisted proof, and what the attempt found out about each."""

    blocks: Blocks
    contenders: Mask  # the classes that may have a vote somewhere in it
    kth: Floats  # the distance from its centre to the k-th nearest point
    reach: Floats  # no point farther than this from its centre has a vote in it

    def only(self, chosen: Mask) -> "_Doubts":
        return _Doubts(
            self.blocks.only(chosen), self.contenders[chosen], self.kth[chosen], self.reach[chosen]
        )


class _Painter:
    """Fills in one canvas. Its generators yield how much work they have just done."""

    def __init__(
        self, canvas: Canvas, neighbours: Neighbours, k: int, by_distance: bool, classes: int
    ) -> None:
        self.canvas = canvas
        self.order = neighbours.order
        self.k = min(k, len(neighbours.x))
        self.by_distance = by_distance
        self.classes = classes
        self.voters = neighbours.voters(self.k)
        self.labels = neighbours.targets[self.voters.rows].astype(np.intp)
        self.present = np.flatnonzero(np.bincount(self.labels))
        self.diameter = np.linalg.norm(self.voters.tree.maxes - self.voters.tree.mins)
        self.has_sketch = False

    def paint(self) -> Iterator[int]:
        yield TREE_WORK * len(self.labels)
        # With a tree of its own, a class's nearest points are found however many others are nearer.
        trees = []
        for label in self.present:
            trees.append(kd_tree(self.voters.x.compress(self.labels == label, axis=0)))
            yield TREE_WORK * trees[-1].n

        blocks = self.canvas.cover()
        contenders = np.ones((blocks.size, len(trees)), dtype=bool)
        while blocks.size:
            doubts = yield from self._prove(blocks, contenders, trees)
            self.has_sketch = True
            if blocks.area <= SMALL_AREA:
                doubts = yield from self._count_out(doubts)
            blocks, parents = self.canvas.split(doubts.blocks)
            contenders = doubts.contenders[parents]

    def _prove(
        self, blocks: Blocks, contenders: Mask, trees: list[Any]
    ) -> Generator[int, None, _Doubts]:
        """Paint each block as its centre votes. Return those where that may be wrong."""
        centres, corners = self.canvas.extents(blocks)
        radii = length(list(corners.T), self.order)
        doubts = _Doubts(blocks, contenders.copy(), np.empty(blocks.size), np.empty(blocks.size))
        proven = np.empty(blocks.size, dtype=bool)
        cost = TREE_WORK * (self.k + OVERHEAD) * contenders.sum(axis=1)
        for chunk in _chunks(cost):
            distances = np.full((*contenders[chunk].shape, self.k), np.inf)
            for index, tree in enumerate(trees):
                asking = contenders[chunk, index]
                found, _ = tree.query(centres[chunk][asking], self.k, p=self.order)
                distances[asking, index] = found.reshape(-1, self.k)
            merged = np.sort(distances.reshape(len(distances), -1))
            kth = merged[:, self.k - 1]
            rounding = TOLERANCE * (kth + radii[chunk]) + TINY
            swing = self._swing(merged[:, 0], radii[chunk]) + rounding
            leaders, proven[chunk] = _forecast(
                distances, kth, radii[chunk] + rounding, swing, self.by_distance
            )
            self.canvas.fill(blocks.only(chunk), self.present[leaders, None, None])
            doubts.kth[chunk], doubts.reach[chunk] = kth + rounding, kth + swing
            doubts.contenders[chunk] = distances[:, :, 0] <= doubts.reach[chunk, None]
            yield int(cost[chunk].sum())
        return doubts.only(~proven)

    def _swing(self, nearest: Floats, radii: Floats) -> Floats:
        """The most that one point can gain on another as the query moves within the radius."""
        if self.order != 2:
            return 2 * radii
        # Seen from afar all points lie in much the same direction, so they gain and lose together.
        clearance = np.maximum(nearest - radii, self.diameter / 2 + TINY)
        swing: Floats = radii * (self.diameter / clearance)
        return swing

    def _count_out(self, doubts: _Doubts) -> Generator[int, None, _Doubts]:
        """Finish the blocks with few points in reach. Return those better split again."""
        blocks = doubts.blocks
        centres, _ = self.canvas.extents(blocks)
        counts = yield from self._count_within(centres, doubts.reach)
        crowded = counts > TREE_WORK * (self.k + OVERHEAD)
        # Splitting cannot thin a crowd that is tied for the k-th place.
        fewest = yield from self._count_within(centres[crowded], doubts.kth[crowded])
        crowded[crowded] = counts[crowded] > TREE_WORK * fewest
        crowded |= blocks.area * counts > 2 * CHUNK
        crowded &= blocks.area > 1

        # A chunk's lists are all as long as its longest, so keep like with like.
        queue = np.flatnonzero(~crowded)[np.argsort(counts[~crowded])]
        cost = (blocks.area + TREE_WORK) * (counts[queue] + OVERHEAD)
        for chunk in _chunks(cost):
            chosen = queue[chunk]
            _, shortlists = self.voters.tree.query(
                centres[chosen], counts[chosen[-1]], p=self.order
            )
            self._vote(blocks.only(chosen), np.sort(shortlists.reshape(len(chosen), -1)))
            yield int(cost[chunk].sum())
        return doubts.only(crowded)

    def _count_within(self, centres: Floats, radii: Floats) -> Generator[int, None, Ints]:
        counts = np.empty(len(radii), dtype=np.intp)
        query_work = TREE_WORK * OVERHEAD
        # The cost is known only afterwards, so allow for a good part of all the points.
        for chunk in _chunks(np.full(len(radii), query_work + self.k + len(self.labels) // 16)):
            counts[chunk] = self.voters.tree.query_ball_point(
                centres[chunk], radii[chunk], p=self.order, return_length=True
            )
            yield int((query_work + counts[chunk]).sum())
        return counts

    def _vote(self, blocks: Blocks, shortlists: Ints) -> None:
        """Hold the vote at every pixel, among the voters on its block's sorted shortlist."""
        xs, ys = self.canvas.pixels(blocks)
        dx = self.voters.x[shortlists, 0][:, None, None, :] - xs[:, None, :, None]
        dy = self.voters.x[shortlists, 1][:, None, None, :] - ys[:, :, None, None]
        distances, slots = _smallest(length([dx, dy], self.order), self.k)
        slots += shortlists.shape[1] * np.arange(blocks.size)[:, None, None, None]
        labels = self.labels[shortlists].take(slots).reshape(-1, self.k)
        weights = vote_weights(distances.reshape(-1, self.k), self.by_distance)
        self.canvas.fill(blocks, winners(labels, weights, self.classes).reshape(slots.shape[:-1]))


def _forecast(
    distances: Floats, kth: Floats, radii: Floats, swing: Floats, by_distance: bool
) -> tuple[Ints, Mask]:
    """The class that leads at each block's centre, and whether it must win all over the block.

    distances[block, class, j] is from the centre to the class's j-th nearest point.
    """
    count, _, k = distances.shape
    blocks = np.arange(count)

    def total(voting: Mask, distances: Floats) -> Floats:
        votes = voting / np.maximum(distances, TINY**2) if by_distance else voting
        return np.asarray(votes @ np.ones(k))

    leaders = total(distances <= kth[:, None, None], distances).argmax(axis=1)
    own, rivals = distances[blocks, leaders], distances.copy()
    rivals[blocks, leaders] = np.inf
    # The leader's j-th point has a vote if it is nearer than the (k + 1 − j)-th of all the others.
    others = np.sort(rivals.reshape(count, -1))[:, k - 1 :: -1]
    sure = own + swing[:, None] < others
    # A rival can at best take all the other votes, with those of its points that are in reach.
    possible = ~sure[:, None, ::-1] & (rivals <= (kth + swing)[:, None, None])
    least = total(sure, own + radii[:, None])
    most = total(possible, rivals - radii[:, None, None]).max(axis=1)
    return leaders, least > most


def _smallest(distances: Floats, k: int) -> tuple[Floats, Ints]:
    """The k smallest on the last axis and their slots, equals in slot order. Spoils its input."""
    if distances.shape[-1] > 2**DROPPED_BITS:
        slots = np.argsort(distances, kind="stable")[..., :k]
        return np.take_along_axis(distances, slots, -1), slots
    # Positive floats sort as their bits do. With its slot in the bits that a distance leaves free,
    # a plain sort does the same several times faster.
    keys = distances.view(np.int64)
    keys |= np.arange(keys.shape[-1])
    keys.sort()
    keys = keys[..., :k].copy()
    slots = keys & (2**DROPPED_BITS - 1)
    keys -= slots
    return keys.view(np.float64), slots


def _chunks(costs: Ints) -> list[slice]:
    """Cut a list of jobs into runs that each cost about one chunk."""
    starts = np.flatnonzero(np.diff(np.cumsum(costs) // CHUNK, prepend=-1))
    return [slice(start, stop) for start, stop in pairwise([*starts, len(costs)])]
