"""Can a linear model get every point right?

Write each point as one row s·[1, features] of `signed`. Its margin under weights w is row · w, so
the feasible weights are those with `signed @ w > 0`. Exactly one of two things exists (Gordan's
theorem): such weights, or some rows that add up to zero with positive coefficients. Those rows
are a *conflict*: their margins add up to zero too, so they can't all be positive. One linear
program finds whichever exists, the weights as its solution and the conflict as its dual.

Only a few rows decide the answer. So each program starts on a sample, and takes in the rows that
its solution gets wrong until there are none.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.learn.linear_program import SOLVER_TOLERANCE, maximize

ROUNDING = 8 * float(np.finfo(np.float64).eps)  # a sum this small beside its terms may be zero
BATCH = 200  # rows that a program takes at a time, at least
MAGNIFICATIONS = 5  # by 1,000 each, which uses up the digits of a float


class Separation(NamedTuple):
    weights: Floats | None  # well inside the feasible region, with a least margin of 1
    conflict: Ints  # if there are no such weights: rows that clash, none of which can be spared


def separate(signed: Floats) -> Separation:
    """Weights that give every row a positive margin, or the rows that rule them out."""
    zero_rows = np.flatnonzero(~signed.any(axis=1))
    if len(zero_rows):
        return Separation(None, zero_rows[:1])

    chosen = _sample(*signed.shape)
    while True:
        weights, conflict = _separate_few(signed[chosen])
        if weights is None:
            return Separation(None, np.sort(chosen[conflict]))
        margins = signed @ weights
        # Asking the other rows for half the margin, not just a positive one, keeps the line clear.
        missed = _worst(margins, below=0.5, chosen=chosen, unknowns=len(weights))
        if not len(missed):
            return Separation(_midway(signed, weights), conflict)
        chosen = np.concatenate([chosen, missed])


def is_separable(signed: Floats) -> bool:
    return separate(signed).weights is not None


def grows_for_ever(signed: Floats) -> bool:
    """Is there a direction that raises some margin and lowers none?

    Along it cross-entropy falls for ever, so without a penalty it has no optimum.
    """
    return _binary_grows(_well_conditioned(signed))


def softmax_grows_for_ever(design: Floats, labels: Ints, classes: int) -> bool:
    """The same for softmax, where a point has a margin z_t − z_k over each other class k.

    A class without points counts: its bias falls for ever.
    """
    points = _well_conditioned(design)
    if classes < 2 or not points.size:
        return False
    # The whole program is large, and two-class programs nearly always settle the question.
    groups = _merge_overlapping(points, labels, classes)
    count = int(groups.max()) + 1
    if count == 1:
        return False
    labels = groups[labels]
    if any(_binary_grows(_one_against_rest(points, labels, k)) for k in range(count)):
        return True

    # Margin number i·count + k is point i's over class k. The weights have one row per class.
    one_hot = np.eye(count)

    def margins(weights: Floats) -> Floats:
        scores = points @ weights.reshape(count, -1).T
        return np.ravel(np.take_along_axis(scores, labels[:, None], axis=1) - scores)

    def rows(numbers: Ints) -> Floats:
        point, rival = np.divmod(numbers, count)
        signs = one_hot[labels[point]] - one_hot[rival]
        return np.reshape(signs[:, :, None] * points[point, None, :], (len(numbers), -1))

    total = np.ravel((count * one_hot[labels] - 1).T @ points)
    return _can_raise(total, margins, rows, len(points) * count)


def _separate_few(signed: Floats) -> Separation:
    """`separate`, by a linear program that holds every row."""
    scales = _column_scales(signed)
    balanced = _unit_rows(signed / scales)
    emphasis = np.ones(len(signed))
    for _ in range(MAGNIFICATIONS):
        basis = _whitening(balanced * emphasis[:, None])
        solution, blame = _widest_margin(_unit_rows(balanced @ basis))
        weights = basis @ solution / scales
        margins = signed @ weights
        if np.all(margins > ROUNDING * (np.abs(signed) @ np.abs(weights))):
            return Separation(weights / margins.min(), np.empty(0, dtype=np.intp))

        suspects = np.argsort(-blame)[: np.count_nonzero(blame > 0)]
        if _dependent(signed[suspects]):
            break
        # They nearly cancel, but not quite: the gap is too fine for the solver. Magnify it.
        emphasis[suspects] *= 1000

    # The dual's solution is a vertex, so it blames no row needlessly, except by rounding.
    while len(suspects) > 2 and _dependent(signed[suspects[:-1]]):
        suspects = suspects[:-1]
    return Separation(None, suspects)


def _midway(signed: Floats, weights: Floats) -> Floats:
    """Feasible weights, with any bias moved to leave both classes the same least margin, 1."""
    margins, positive = signed @ weights, signed[:, 0] > 0
    if _has_bias(signed) and positive.any() and not positive.all():
        moved = weights.copy()
        moved[0] += (margins[~positive].min() - margins[positive].min()) / (2 * abs(signed[0, 0]))
        weights = max(weights, moved, key=lambda candidate: (signed @ candidate).min())
    return weights / float((signed @ weights).min())


def _has_bias(signed: Floats) -> bool:
    return bool(signed[0, 0] and np.all(np.abs(signed[:, 0]) == abs(signed[0, 0])))


def _widest_margin(rows: Floats) -> tuple[Floats, Floats]:
    """Maximize m subject to rows @ w ≥ m and −1 ≤ w ≤ 1. Gives w and the dual, one per row."""
    count, unknowns = rows.shape
    if count == unknowns:  # independent rows can be given any margins at all
        return np.linalg.solve(rows, np.ones(count)).astype(np.float64), np.ones(count)
    solution, dual = maximize(
        objective=np.append(np.zeros(unknowns), 1.0),
        non_negative=np.column_stack([rows, -np.ones(count)]),
        reach=np.append(np.ones(unknowns), np.inf),
    )
    return solution[:-1], dual


def _binary_grows(rows: Floats) -> bool:
    return bool(rows.size) and _can_raise(
        rows.sum(axis=0), lambda weights: rows @ weights, lambda numbers: rows[numbers], len(rows)
    )


def _can_raise(
    total: Floats, margins: Callable[[Floats], Floats], rows: Callable[[Ints], Floats], count: int
) -> bool:
    """Maximize the sum of all margins, total · w, subject to none being negative."""
    chosen = _sample(count, len(total))
    while True:
        weights, _ = maximize(total, rows(chosen), reach=np.ones(len(total)))
        reached = margins(weights)
        missed = _worst(reached, below=-SOLVER_TOLERANCE, chosen=chosen, unknowns=len(total))
        if not len(missed):
            return bool(reached.max() > 1000 * SOLVER_TOLERANCE)
        chosen = np.concatenate([chosen, missed])


def _merge_overlapping(points: Floats, labels: Ints, classes: int) -> Ints:
    """A group for each class. Classes that overlap in every direction can only grow together."""
    groups = np.arange(classes)
    for later in range(1, classes):
        for earlier in np.unique(groups[:later]):
            pair = np.isin(groups[labels], (earlier, later))
            signed = _one_against_rest(points[pair], labels[pair], later)
            spans_all = _whitening(signed).shape[1] == points.shape[1]
            if spans_all and not _binary_grows(signed):
                groups[later] = earlier
                break
    return np.unique(groups, return_inverse=True)[1]


def _one_against_rest(points: Floats, labels: Ints, positive: int) -> Floats:
    return np.where((labels == positive)[:, None], points, -points)


def _sample(count: int, unknowns: int) -> Ints:
    size = min(count, max(BATCH, 3 * unknowns))
    return np.random.default_rng(0).choice(count, size, replace=False)


def _worst(margins: Floats, below: float, chosen: Ints, unknowns: int) -> Ints:
    """The next batch: rows not yet chosen whose margins fall furthest short."""
    short = margins < below
    short[chosen] = False
    rows = np.flatnonzero(short)
    size = max(BATCH // 4, unknowns)
    return rows if len(rows) <= size else rows[np.argpartition(margins[rows], size)[:size]]


# The answers don't change if a row is scaled, or if the weights are written in another basis.
# The solver's accuracy does, so what follows picks the scales and the basis that suit it.


def _well_conditioned(rows: Floats) -> Floats:
    """The same problem with unit rows that spread evenly over every direction they span."""
    if not rows.size:
        return rows
    rows = rows / _column_scales(rows)
    if _has_bias(rows):
        # With a bias the origin is free. Moving it among the points keeps exact ties exact.
        signs = np.sign(rows[:, :1])
        rows[:, 1:] -= signs * np.median(_thinned(signs * rows[:, 1:]), axis=0)
    rows = _unit_rows(rows)
    return _unit_rows(rows @ _whitening(rows))


def _column_scales(rows: Floats) -> Floats:
    """Each column's usual size, whatever its outliers, as a power of 2 so as to divide exactly."""
    sizes = np.abs(rows)
    largest = sizes.max(axis=0)
    some = np.sort(_thinned(sizes), axis=0)
    usual = some[3 * (len(some) - 1) // 4]
    mostly_zero = usual <= ROUNDING * largest
    return np.asarray(np.ldexp(0.5, np.frexp(np.where(mostly_zero, largest, usual))[1]))


def _thinned(rows: Floats) -> Floats:
    return rows[:: 1 + len(rows) // 1000]


def _unit_rows(rows: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return rows / np.where(lengths > 0, lengths, 1.0)[:, None]


def _whitening(rows: Floats) -> Floats:
    """A basis in which the columns are orthonormal. Those that only repeat others are left out."""
    compact = np.linalg.qr(rows, mode="r") if len(rows) > rows.shape[1] else rows
    _, spreads, directions = np.linalg.svd(np.asarray(compact), full_matrices=False)
    kept = spreads > ROUNDING * spreads.max(initial=0.0)
    return np.asarray(directions[kept].T / spreads[kept], dtype=np.float64)


def _dependent(rows: Floats) -> bool:
    """Does some combination of the rows cancel, as far as rounding lets one tell?"""
    rank: int = _whitening(_unit_rows(rows / _column_scales(rows))).shape[1]
    return rank < len(rows)
