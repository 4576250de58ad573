"""k-nearest neighbours: keep every point, and ask the k nearest what they think.

There is nothing to train. Brute force measures all N distances for each query, in O(Nd), and
sorts them, in O(N log N). A KD-tree finds the same neighbours while skipping most far points,
except in many dimensions, where hardly any point is far.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.arrays import Floats, Ints

# A distance keeps 12 digits. Left whole, 0.3 − 0.1 would be nearer than 0.5 − 0.3, and
# rounding errors would settle the ties that the tie rule is there to settle.
DROPPED_BITS = 12
# Two distances that differ by more than this fraction are in that order however they are rounded.
TOLERANCE = 1e-10

_NUMBERS_PER_BATCH = 2**21  # bounds the memory that a query takes
_NUMBERS_WORTH_THREADS = 2**17
_DIMENSIONS_WORTH_A_TREE = 8
_GROUP = 16


class Voters(NamedTuple):
    """The points that can be among the k nearest, in the order that settles equal distances."""

    rows: Ints
    x: Floats
    tree: Any  # or a Scan


class Scan:
    """Brute force by one matrix product: ‖q − x‖² = ‖q‖² − 2q·x + ‖x‖²."""

    def __init__(self, x: Floats) -> None:
        self.middle = x.mean(axis=0)
        x = x - self.middle
        squares = np.einsum("ij,ij->i", x, x)
        # The difference cancels digits. Taking off the most that it can be out gives a lower bound.
        self.trust = 1 - 8 * (x.shape[1] + 4) * np.finfo(float).eps
        self.table = np.zeros((x.shape[1] + 1, len(x) + -len(x) % _GROUP))
        self.table[-1] = np.finfo(float).max  # the last group is filled up with points far away
        self.table[:, : len(x)] = np.vstack([-2 * x.T, self.trust * squares])

    def query(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        """For each query, `count` near places, and a distance that no other place is within."""
        queries = np.column_stack([queries - self.middle, np.ones(len(queries))])
        floors, places = [], []
        for part in np.array_split(queries, 1 + len(queries) // 128):
            bounds = part @ self.table
            nearest = _least(bounds, count)
            own = self.trust * (part[:, :-1] ** 2).sum(axis=1)
            floors.append(bounds[np.arange(len(part)), nearest[:, -1]] + own)
            places.append(nearest)
        return np.sqrt(np.maximum(np.concatenate(floors), 0)), np.concatenate(places)


def _least(table: Floats, count: int) -> Ints:
    """Where each row's least entries are, the largest of them last."""
    # They lie in the groups whose own least entries are least, and those are quick to find.
    groups = table.shape[1] // _GROUP
    lows = table.reshape(len(table), _GROUP, groups).min(axis=1)
    best = np.argpartition(lows, min(count, groups) - 1)[:, :count]
    members = np.hstack([best + groups * member for member in range(_GROUP)])
    chosen = np.argpartition(np.take_along_axis(table, members, 1), count - 1)[:, :count]
    return np.take_along_axis(members, chosen, 1)


class Neighbours:
    """Points to search. `order` is 1 for Manhattan distance, 2 for Euclidean, inf for Chebyshev."""

    def __init__(self, x: Floats, targets: NDArray[Any], order: float = 2) -> None:
        self.x = np.asarray(x, dtype=np.float64)
        self.targets = np.asarray(targets)
        self.order = order
        self._rows, self._copies_before = _tie_order(self.x, self.targets)
        self._tallest_pile = int(self._copies_before.max()) + 1
        self._cache: tuple[int, Voters] | None = None

    def nearest(self, queries: Floats, k: int) -> tuple[Floats, Ints]:
        """The distances and rows of each query's k nearest points (at most all N), nearest first.

        Equal distances are ordered by coordinates, then by target, never by row.
        """
        k = min(k, len(self.x))
        voters = self.voters(k)
        distances = np.empty((len(queries), k))
        places = np.empty((len(queries), k), dtype=np.intp)

        # The tree breaks ties as it pleases, so ask it for more than k, and ask again for twice
        # as many wherever a tie for the k-th place may run on past the end of its answer.
        pending, count = np.arange(len(queries)), k + 1
        while len(pending):
            count = min(count, len(voters.x))
            size = max(1, _NUMBERS_PER_BATCH // (count * self.x.shape[1]))
            cut_short = []
            for batch in np.split(pending, range(size, len(pending), size)):
                found, place, beyond = self._search(voters, queries[batch], count)
                distances[batch], places[batch] = found[:, :k], place[:, :k]
                cut_short.append(batch[beyond <= found[:, k - 1] * (1 + TOLERANCE)])
            if count == len(voters.x):
                break
            pending, count = np.concatenate(cut_short), 2 * count
        return distances, voters.rows[places]

    def voters(self, k: int) -> Voters:
        """Of a pile of points on one spot only the first k can ever vote: leave out the rest."""
        copies = min(k, self._tallest_pile)
        cache = self._cache  # read once, since another thread may replace it
        if cache is None or cache[0] != copies:
            rows = self._rows[self._copies_before < copies]
            x = self.x.take(rows, axis=0)
            scan = self.order == 2 and x.shape[1] > _DIMENSIONS_WORTH_A_TREE
            cache = self._cache = copies, Voters(rows, x, Scan(x) if scan else kd_tree(x))
        return cache[1]

    def _search(self, voters: Voters, queries: Floats, count: int) -> tuple[Floats, Ints, Floats]:
        """The distances and places of `count` near voters, sorted by distance and then by place.

        Also, how far away the other voters are at least.
        """
        if isinstance(voters.tree, Scan):
            beyond, places = voters.tree.query(queries, count)
        else:
            workers = -1 if queries.size * count > _NUMBERS_WORTH_THREADS else 1
            reach, places = voters.tree.query(queries, count, p=self.order, workers=workers)
            beyond = reach.reshape(len(queries), count)[:, -1]
        places = np.sort(places.reshape(len(queries), count))
        offsets = voters.x.take(places, axis=0) - queries[:, None]
        distances = length(list(np.moveaxis(offsets, -1, 0)), self.order)
        ranking = np.argsort(distances, kind="stable")
        distances = np.take_along_axis(distances, ranking, 1)
        return distances, np.take_along_axis(places, ranking, 1), beyond


def length(offsets: list[Floats], order: float) -> Floats:
    """The length of vectors given as one array per coordinate: Σ|v|, √Σv² or max|v|."""
    combine = np.maximum if order == np.inf else np.add
    total: Floats = reduce(combine, map(np.square if order == 2 else np.abs, offsets))
    if order == 2:
        np.sqrt(total, out=total)
    bits = total.view(np.int64)
    bits += 1 << (DROPPED_BITS - 1)
    bits &= -1 << DROPPED_BITS
    return total


def kd_tree(x: Floats) -> Any:
    from scipy.spatial import cKDTree

    # Cutting cells at their middle rather than at the median halves the time to build.
    return cKDTree(x, leafsize=32, balanced_tree=False, compact_nodes=False)


def vote_weights(distances: Floats, by_distance: bool) -> Floats:
    """One vote each, or 1/distance. Then any points right on the query share the whole vote."""
    if not by_distance:
        return np.ones_like(distances)
    touching = distances == 0
    weights = 1 / np.where(touching, 1, distances)
    if touching.any():
        return np.where(touching.any(axis=1, keepdims=True), touching, weights)
    return weights


def tally(labels: Ints, weights: Floats, classes: int) -> Floats:
    """The total weight that each query's neighbours give to each class."""
    ballot_boxes = labels + classes * np.arange(len(labels))[:, None]
    totals = np.bincount(ballot_boxes.ravel(), weights.ravel(), minlength=len(labels) * classes)
    return totals.reshape(len(labels), classes).astype(np.float64, copy=False)


def winners(labels: Ints, weights: Floats, classes: int) -> Ints:
    """The class with the most votes. A tie goes to the tied class with the nearest member."""
    queries = np.arange(len(labels))
    support = tally(labels, weights, classes).take(labels + classes * queries[:, None])
    # Neighbours come nearest first, and argmax takes the first of equals.
    result: Ints = labels[queries, support.argmax(axis=1)]
    return result


def average(values: Floats, weights: Floats) -> Floats:
    """The prediction for regression: Σwy / Σw over the neighbours."""
    mean: Floats = (weights * values).sum(axis=1) / weights.sum(axis=1)
    return mean


def _tie_order(x: Floats, targets: NDArray[Any]) -> tuple[Ints, Ints]:
    """The rows by coordinates, then target; and how many before each lie on the same spot."""
    # The first coordinate nearly always decides, and one key sorts many times faster than all.
    rows = np.argsort(x[:, 0])
    repeats = np.diff(x[rows, 0]) == 0
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
    rows[tied] = rows[tied][np.lexsort([targets[rows[tied]], *x[rows[tied]].T[::-1]])]

    spots, places = x[rows[tied]], np.arange(len(tied))
    starts_pile = np.ones(len(tied), dtype=bool)
    starts_pile[1:] = (spots[1:] != spots[:-1]).any(axis=1)
    copies_before = np.zeros(len(x), dtype=np.intp)
    copies_before[tied] = places - np.maximum.accumulate(places * starts_pile)
    return rows, copies_before
