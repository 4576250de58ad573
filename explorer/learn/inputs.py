"""A dataset's design matrices, shared by all models that use the same features."""

from functools import cached_property, lru_cache

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import MAX_CELLS, Dataset, Role
from explorer.learn.features import MAX_FEATURES, Features, feature_count
from explorer.learn.least_squares import triangle_of
from explorer.learn.model import NoResult, TooLarge


class Inputs:
    def __init__(self, data: Dataset, degree: int, bias: bool, standardize: bool) -> None:
        _check_size(data, degree, bias)
        parts = [data.inputs(role) for role in Role]
        with np.errstate(all="ignore"):
            self.features = Features.fit(parts[Role.TRAIN], degree, bias, standardize)
            self.designs = [self.features.design(part) for part in parts]
        if not all(np.abs(design).max(initial=0) < 1e140 for design in self.designs):
            raise NoResult(f"Degree {degree} overflows on inputs this large. Lower the degree.")

    @cached_property
    def triangle(self) -> Floats:
        """A small R with RᵀR = XᵀX / N: all that curvature needs to know about the points."""
        design = self.designs[Role.TRAIN]
        result: Floats = triangle_of(design) / np.sqrt(len(design))
        return result

    @cached_property
    def column_sizes(self) -> Floats:
        """Each column's root mean square."""
        result: Floats = np.linalg.norm(self.triangle, axis=0)
        return result

    @cached_property
    def widest(self) -> float:
        """The largest eigenvalue of XᵀX / N."""
        return float(np.linalg.norm(self.triangle, 2) ** 2)

    def batch_curvature(self, batch: int) -> float:
        """How sharply a batch's square loss can curve: from max ‖x‖² for one point to `widest`."""
        design = self.designs[Role.TRAIN]
        count = len(design)
        if batch >= count:
            return self.widest
        single = (count - batch) / (batch * (count - 1))
        longest = float(np.einsum("ij,ij->i", design, design).max())
        return single * longest + (1 - single) * self.widest


shared_inputs = lru_cache(maxsize=2)(Inputs)


def _check_size(data: Dataset, degree: int, bias: bool) -> None:
    count = feature_count(data.dimensions, degree)
    if count > MAX_FEATURES:
        raise TooLarge(
            f"Degree {degree} on {data.dimensions} inputs gives {count:,} features, "
            f"and the limit is {MAX_FEATURES:,} mapped features. Lower the degree."
        )
    if count * len(data) > MAX_CELLS:
        raise TooLarge(
            f"{len(data):,} rows × {count:,} features is past the limit of "
            f"{MAX_CELLS // 10**6} million. Lower the degree."
        )
    if count == 0 and not bias:
        raise NoResult("Degree 0 without a bias leaves no weights. Raise it, or turn the bias on.")
