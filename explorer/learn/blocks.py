"""Work on a tall matrix is several times faster in blocks of rows that fit the CPU's cache."""

import numpy as np

from explorer.data.arrays import Floats

NUMBERS_IN_CACHE = 2**15


def blocks(matrix: Floats) -> list[slice]:
    """At least one. Each is much taller than it is wide."""
    rows, columns = matrix.shape
    size = max(NUMBERS_IN_CACHE // max(columns, 1), 16 * columns)
    return [slice(first, first + size) for first in range(0, max(rows, 1), size)]


def weighted_gram(design: Floats, weights: Floats) -> Floats:
    """Xᵀ diag(weights) X"""
    total = np.zeros((design.shape[1],) * 2)
    for rows in blocks(design):
        total += (design[rows].T * weights[rows]) @ design[rows]
    return total
