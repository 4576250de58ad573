"""The regularizer λR(w)."""

from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats


class Penalty(NamedTuple):
    l1: float
    l2: float
    covers: Floats  # 1 for each weight that is penalized, 0 for one that is not

    @property
    def active(self) -> bool:
        return bool(self.l1 or self.l2)

    def value(self, weights: Floats) -> Floats:
        """λ₁‖w‖₁ + λ₂ · ½‖w‖², along the last axis."""
        covered = weights * self.covers
        result: Floats = (self.l1 * np.abs(covered) + 0.5 * self.l2 * covered**2).sum(axis=-1)
        return result

    def decay(self, weights: Floats) -> Floats:
        """The gradient of the L2 part."""
        return self.l2 * self.covers * weights

    def shrink(self, weights: Floats, rate: Floats | float) -> Floats:
        """The L1 part's step: toward 0 by αλ, but never past it, so weights reach exactly 0."""
        reach = rate * self.l1 * self.covers
        return weights - np.clip(weights, -reach, reach)

    def steepest(self, weights: Floats, gradient: Floats) -> Floats:
        """The gradient of J + λR, given that of J. L1 holds a weight at 0 against a weak pull."""
        pull = gradient + self.decay(weights)
        if not self.l1:
            return pull
        held = self.shrink(pull, 1.0)
        return np.where(weights == 0, held, pull + self.l1 * self.covers * np.sign(weights))
