"""The feature map ψ: powers and products of the inputs, then standardizing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from explorer.data.arrays import Floats
from explorer.learn.blocks import blocks

MAX_FEATURES = 2_000
ONLY_ROUNDING = 1e-15  # a column that varies by this share of its size is constant

# A monomial lists the inputs that it multiplies: (0, 0, 1) is x₁²x₂, and () is the constant 1.
Monomial = tuple[int, ...]


def feature_count(inputs: int, degree: int) -> int:
    return math.comb(inputs + degree, degree) - 1


@cache
def monomials(inputs: int, degree: int) -> tuple[Monomial, ...]:
    """The constant first, then by rising degree."""
    return tuple(
        term
        for power in range(degree + 1)
        for term in combinations_with_replacement(range(inputs), power)
    )


def expand(x: Floats, degree: int) -> Floats:
    """One column per monomial."""
    terms = monomials(x.shape[1], degree)
    table = np.empty((len(x), len(terms)), order="F")
    table[:, 0] = 1
    if degree:
        for rows in blocks(x):
            table[rows, 1 : 1 + x.shape[1]] = x[rows]
    columns = dict(zip(terms, table.T, strict=True))
    for term in terms[1 + x.shape[1] :]:
        np.multiply(columns[term[:-1]], columns[term[-1:]], out=columns[term])
    return table


def recentre(coefficients: Floats, degree: int, shift: Floats) -> Floats:
    """Rewrites a polynomial in u as the same polynomial in (u − shift)."""
    terms = monomials(len(shift), degree)
    place = {term: index for index, term in enumerate(terms)}
    for axis, amount in enumerate(shift):
        rewritten = np.zeros_like(coefficients)
        for term, coefficient in zip(terms, coefficients, strict=True):
            power, others = term.count(axis), tuple(i for i in term if i != axis)
            for kept in range(power + 1):
                binomial = math.comb(power, kept) * amount ** (power - kept)
                rewritten[place[tuple(sorted(others + (axis,) * kept))]] += coefficient * binomial
        coefficients = rewritten
    return coefficients


@dataclass(frozen=True)
class Scaler:
    """(x − mean) / deviation. An infinite deviation turns a constant column into 0."""

    mean: Floats
    deviation: Floats

    @staticmethod
    def fit(x: Floats, standardize: bool, centre: bool = True) -> Scaler:
        mean, deviation = np.zeros(x.shape[1]), np.ones(x.shape[1])
        if standardize and len(x):
            # Dividing by the largest entry first keeps the squares from over- and underflowing.
            x = np.asfortranarray(x)
            size = np.maximum(np.maximum(x.max(axis=0), -x.min(axis=0)), np.finfo(float).tiny)
            gaps = x / size
            gaps -= gaps.mean(axis=0)
            spread = np.sqrt(np.einsum("ij,ij->j", gaps, gaps) / len(x))
            deviation = np.where(spread > ONLY_ROUNDING, spread * size, np.inf if centre else 1.0)
            mean = x.mean(axis=0) if centre else mean
        return Scaler(mean, deviation)

    @property
    def unit(self) -> Floats:
        """How long one scaled unit is in the data's units."""
        return np.where(np.isfinite(self.deviation), self.deviation, 0.0)

    def apply(self, x: Floats) -> Floats:
        scaled = x - self.mean
        scaled /= self.deviation
        return scaled

    def undo(self, scaled: Floats) -> Floats:
        return scaled * self.unit + self.mean


@dataclass(frozen=True)
class Features:
    degree: int
    bias: bool
    origin: Floats  # subtracted from x before it is expanded
    scaler: Scaler

    @staticmethod
    def fit(
        x: Floats, degree: int, bias: bool, standardize: bool, centre: bool = False
    ) -> Features:
        origin = x.mean(axis=0) if centre else np.zeros(x.shape[1])
        scaler = Scaler.fit(
            expand(x - origin if centre else x, degree)[:, 1:], standardize, centre=bias
        )
        return Features(degree, bias, origin, scaler)

    @property
    def coarseness(self) -> Floats:
        """For each column of the design, how many times centring has magnified its rounding."""
        inputs = len(self.origin)
        factors = 1 + np.abs(self.scaler.mean) / self.scaler.deviation
        # Rounding a lone input only moves the points. With several, it can hide a collinearity.
        if inputs > 1 and self.degree:
            lost = np.abs(self.origin) / self.scaler.deviation[:inputs]
            factors += [max(lost[i] for i in term) for term in monomials(inputs, self.degree)[1:]]
        return np.append(1.0, factors) if self.bias else factors

    def design(self, x: Floats) -> Floats:
        """The design matrix: a row per point, with the bias's column of ones first."""
        table = expand(x - self.origin if self.origin.any() else x, self.degree)
        table[:, 1:] -= self.scaler.mean
        table[:, 1:] /= self.scaler.deviation
        return table if self.bias else table[:, 1:]

    def coefficients(self, weights: Floats, about: Floats | None = None) -> Floats:
        """The optimizer's weights in the data's units: one per monomial in (x − about)."""
        slopes = weights[int(self.bias) :] / self.scaler.deviation
        constant = (weights[0] if self.bias else 0.0) - slopes @ self.scaler.mean
        coefficients = np.append(constant, slopes)
        shift = (0 if about is None else about) - self.origin
        return recentre(coefficients, self.degree, shift) if shift.any() else coefficients

    def weights(self, coefficients: Floats) -> Floats:
        """The reverse of `coefficients`, for monomials in (x − origin)."""
        slopes = coefficients[1:] * self.scaler.unit
        bias = coefficients[0] + coefficients[1:] @ self.scaler.mean
        return np.append(bias, slopes) if self.bias else slopes
