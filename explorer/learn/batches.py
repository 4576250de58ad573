"""The points that each step of SGD draws, as a pure function of the seed and the step."""

import numpy as np

from explorer.data.arrays import Ints

STEPS_PER_SEEDING = 100  # seeding costs as much as a step, so it is shared


class Batches:
    def __init__(self, points: int, size: int, seed: int) -> None:
        self.points, self.size, self.seed = points, size, seed
        self._rng = np.random.default_rng(seed)
        self._next_step = 0

    def at(self, step: int) -> Ints:
        """`size` distinct training points, drawn uniformly. Steps count from 1."""
        first = step - (step - 1) % STEPS_PER_SEEDING
        if not first < self._next_step <= step:
            self._rng = np.random.default_rng([self.seed, first])
            self._next_step = first
        for _ in range(self._next_step, step + 1):
            batch = self._rng.choice(self.points, self.size, replace=False)
        self._next_step = step + 1
        return batch
