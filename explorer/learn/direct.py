"""The direct solution of a linear model with square loss, in the features that keep it exact."""

from typing import NamedTuple

from explorer.data.arrays import Floats
from explorer.learn import least_squares
from explorer.learn.features import Features


class Solution(NamedTuple):
    features: Features
    weights: Floats  # on those features
    rank: int

    @property
    def unique(self) -> bool:
        return self.rank == len(self.weights)


def _solve(features: Features, design: Floats, t: Floats, ridge: Floats) -> Solution:
    return Solution(features, *least_squares.solve(design, t, ridge, features.coarseness))


def _centred(degree: int, x: Floats) -> Features:
    """The same curves in powers of (x − mean), which stay distinct even where x is a year."""
    return Features.fit(x, degree, bias=True, standardize=True, centre=True)


def true_rank(features: Features, x: Floats) -> int:
    """How many of the features would be independent without rounding, at least."""
    distinct = _centred(features.degree, x)
    factors = least_squares.factorize(distinct.design(x), distinct.coarseness)
    return len(factors.singular) - (not features.bias)


def solve(features: Features, x: Floats, design: Floats, t: Floats, ridge: Floats) -> Solution:
    """A penalty and a minimum norm are about the given features, so they are solved in those."""
    already_centred = features.degree == 1 and features.scaler.mean.all()
    if ridge.any() or not features.bias or already_centred:
        return _solve(features, design, t, ridge)
    distinct = _centred(features.degree, x)
    exact = _solve(distinct, distinct.design(x), t, ridge)
    if exact.unique:
        return exact
    shortest = _solve(features, design, t, ridge)
    # Where rounding has merged the given features, no weights on them reach the least cost.
    return exact if shortest.rank < exact.rank else shortest


def why_not_unique(solution: Solution, points: int, chosen: bool) -> str:
    """`chosen` says that this solution is the one on show."""
    cause = "Some features are collinear"
    if len(solution.weights) > points:
        cause = f"There are more weights ({len(solution.weights)}) than training points ({points})"
    sentence = f"{cause}, so many solutions fit equally well"
    if not chosen:
        return f"{sentence}."
    basis = ", in powers of x − its mean" if solution.features.origin.any() else ""
    return f"{sentence}: this is the minimum-norm one{basis}."
