"""Least squares by orthogonal factorization. Forming XᵀX would square the rounding error."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats


class Factors(NamedTuple):
    """A matrix as U · diag(singular) · directions · diag(lengths), without its null space."""

    left: Floats
    singular: Floats
    directions: Floats
    lengths: Floats

    @property
    def full_rank(self) -> bool:
        return len(self.singular) == len(self.lengths)


def triangle_of(matrix: Floats) -> Floats:
    """The R of its QR factorization: as small as the matrix is wide, with the same RᵀR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def factorize(matrix: Floats) -> Factors:
    """Columns are scaled to length 1 first, so that their units do not decide the rank."""
    lengths = np.linalg.norm(matrix, axis=0)
    lengths[lengths == 0] = 1
    left, singular, directions = np.linalg.svd(matrix / lengths, full_matrices=False)
    kept = singular > singular.max(initial=0) * np.finfo(float).eps * 4 * matrix.shape[1]
    return Factors(left[:, kept], singular[kept], directions[kept], lengths)


def solve(design: Floats, targets: Floats, ridge: Floats) -> tuple[Floats, bool]:
    """Minimizes mean ½(Xw − t)² + ½ Σ ridge · w². Also says whether that w is the only one.

    Where many w fit equally well, gives the shortest.
    """
    triangle = triangle_of(np.column_stack([design, targets]))
    # The penalty is the squared error of one made-up point per weight, whose target is 0.
    factors = factorize(np.vstack([triangle[:, :-1], np.diag(np.sqrt(len(design) * ridge))]))
    along = (factors.left[: len(triangle)].T @ triangle[:, -1]) / factors.singular
    if factors.full_rank:
        return (factors.directions.T @ along) / factors.lengths, True
    basis, mixing = np.linalg.qr((factors.directions * factors.lengths).T)
    return basis @ np.linalg.solve(mixing.T, along), False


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
