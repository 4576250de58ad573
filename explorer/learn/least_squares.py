"""Least squares by orthogonal factorization. Forming XᵀX would square the rounding error."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.learn.blocks import blocks

EPSILON = float(np.finfo(float).eps)


class Factors(NamedTuple):
    """A matrix as U · diag(singular) · directions · diag(lengths), without its null space."""

    left: Floats
    singular: Floats
    directions: Floats
    lengths: Floats

    @property
    def full_rank(self) -> bool:
        return len(self.singular) == len(self.lengths)


def triangle_of(matrix: Floats, *more_columns: Floats) -> Floats:
    """The R of its QR factorization: as small as the matrix is wide, with the same RᵀR."""
    parts = [
        np.linalg.qr(np.column_stack([part[rows] for part in (matrix, *more_columns)]), mode="r")
        for rows in blocks(matrix)
    ]
    return np.asarray(np.linalg.qr(np.vstack(parts), mode="r") if parts[1:] else parts[0])


def factorize(matrix: Floats, coarseness: Floats | float) -> Factors:
    """Columns are scaled to length 1 first, so that their units do not decide the rank.

    A column's rounding error is `coarseness` times the usual. What is smaller than that is no
    direction at all: °C and kelvins are collinear, although their last digits differ.
    """
    lengths = np.linalg.norm(matrix, axis=0)
    lengths[lengths == 0] = 1
    noise = 4 * matrix.shape[1] * EPSILON
    left, singular, directions = np.linalg.svd(matrix / lengths, full_matrices=False)
    if singular[-1] <= noise * singular[0] * np.max(coarseness):
        lengths *= coarseness
        left, singular, directions = np.linalg.svd(matrix / lengths, full_matrices=False)
    kept = singular > noise * singular[0]
    return Factors(left[:, kept], singular[kept], directions[kept], lengths)


def solve(
    design: Floats, targets: Floats, ridge: Floats, coarseness: Floats | float = 1.0
) -> tuple[Floats, int]:
    """Minimizes mean ½(Xw − t)² + ½ Σ ridge · w². Gives w and the problem's rank.

    Where many w fit equally well, gives the shortest.
    """
    triangle = triangle_of(design, targets)
    # The penalty is the squared error of one made-up point per weight, whose target is 0.
    made_up = np.diag(np.sqrt(len(design) * ridge))
    factors = factorize(np.vstack([triangle[:, :-1], made_up]), coarseness)
    along = (factors.left[: len(triangle)].T @ triangle[:, -1]) / factors.singular
    if factors.full_rank:
        return (factors.directions.T @ along) / factors.lengths, len(along)
    # The shortest w lies in the span of the rows. QR keeps small entries only if they come last.
    order = np.argsort(-factors.lengths)
    basis, mixing = np.linalg.qr((factors.directions * factors.lengths).T[order])
    return (basis @ np.linalg.solve(mixing.T, along))[np.argsort(order)], len(along)


def lasso(curvature: Floats, pull: Floats, strength: Floats, sweeps: int = 1000) -> Floats:
    """Minimizes ½wᵀHw − pull·w + Σ strength · |w|, one weight at a time."""
    weights = np.zeros_like(pull)
    for _ in range(sweeps):
        before = weights.copy()
        for j in np.flatnonzero(np.diag(curvature)):
            free = pull[j] - curvature[j] @ weights + curvature[j, j] * weights[j]
            weights[j] = np.sign(free) * max(abs(free) - strength[j], 0) / curvature[j, j]
        if np.allclose(weights, before, rtol=1e-12, atol=0):
            break
    return weights
