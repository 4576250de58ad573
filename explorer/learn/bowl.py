"""The bowl that square loss and an L2 penalty make over the weights: H = XᵀX / N + λI.

Its shape says how steep a cost can be, and what a small gradient is in any units.
"""

from functools import cached_property

import numpy as np

from explorer.data.arrays import Floats
from explorer.learn.inputs import Inputs
from explorer.learn.least_squares import EPSILON, Factors, factorize

VANISHED = 1e-7  # a gradient this small, relative to the data's scale, counts as zero
NEVER_VANISHED = 1e-3  # and one this large never does, however coarse the arithmetic


class Bowl:
    def __init__(self, inputs: Inputs, ridge: Floats) -> None:
        self.inputs = inputs
        self.root = np.vstack([inputs.triangle, np.diag(np.sqrt(ridge))])  # rootᵀ root = H

    @cached_property
    def sharpest(self) -> float:
        """L, the largest eigenvalue of H."""
        return float(np.linalg.norm(self.root, 2) ** 2)

    @cached_property
    def factors(self) -> Factors:
        return factorize(self.root, self.inputs.features.coarseness)

    @cached_property
    def whitening(self) -> Floats:
        """A basis B in which the bowl is round: BᵀHB = I."""
        _, singular, directions, lengths = self.factors
        return (directions / lengths / singular[:, None]).T

    @property
    def narrowness(self) -> float:
        """About how many times longer than wide the bowl is, with its features at one scale."""
        return 1 / float(self.factors.singular.min(initial=1))

    def tolerance(self, error: float, target: float) -> float:
        """What counts as no gradient, given a typical error and the largest target.

        Scores are only as exact as the terms that they are summed from. Those are large where
        the targets lie far from 0, or where the features nearly cancel.
        """
        rounding = 16 * EPSILON * (target + error * self.narrowness)
        return min(max(VANISHED * error, rounding), NEVER_VANISHED * error)

    def slopes_along_a_feature(self, gradients: Floats, tolerance: float) -> bool:
        return bool((np.abs(gradients) > tolerance * self._column_sizes).any())

    def is_level(self, gradients: Floats, tolerance: float) -> bool:
        """Judged along each feature and in the round basis, so units and origin don't matter."""
        if self.slopes_along_a_feature(gradients, tolerance):
            return False
        return bool(np.linalg.norm(gradients @ self.whitening) <= tolerance)

    @cached_property
    def _column_sizes(self) -> Floats:
        result: Floats = np.linalg.norm(self.root, axis=0)
        return result
