"""The one descent loop, shared by regression, logistic and softmax regression and the network."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Task
from explorer.learn import diagnosis
from explorer.learn.batches import Batches
from explorer.learn.bowl import NEVER_VANISHED, Bowl
from explorer.learn.model import Move, Outcome, Record, State, Status
from explorer.learn.optimizers import MOMENTUM, OPTIMIZERS, PLAIN
from explorer.learn.penalty import Penalty
from explorer.learn.recipe import (
    BATCH_SIZE,
    BATCHED,
    L1,
    L2,
    LEARNING_RATE,
    OPTIMIZER,
    PENALIZE_BIAS,
    STEPS,
)
from explorer.learn.scorer import Scorer
from explorer.learn.settings import Settings

PLAIN_GROWTH = 1e4  # an objective that has grown this many times has diverged
EARLY_RECORDS = 32  # a run can land on the minimum in one stride, but only early on


class Descent(Scorer):
    is_bias: Floats  # 1 for each weight that is a bias, otherwise 0

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        count = len(self.train)
        self.method = settings[OPTIMIZER]
        self.optimizer = OPTIMIZERS.get(self.method, PLAIN)
        self.step_limit = settings[STEPS]
        size = settings[BATCH_SIZE] if self.method in BATCHED else None
        self.batch_size = min(size or count, count)
        self.batches = Batches(count, self.batch_size, seed) if self.batch_size < count else None

    @property
    def examples_per_step(self) -> int:
        return self.batch_size

    def first_weights(self) -> Floats:
        raise NotImplementedError

    def backward(self, weights: Floats, design: Floats, t: Floats) -> tuple[Floats, Floats, Floats]:
        """The scores, ∂loss/∂z for each, and the gradient of the mean loss."""
        raise NotImplementedError

    def stable_rate(self) -> float:
        """A learning rate at which plain descent is stable on batches of this size."""
        raise NotImplementedError

    def adam_rate(self) -> float:
        return 0.01

    def start(self) -> State:
        weights = self.first_weights()
        return State(weights, self.optimizer.remember(weights))

    def adopt(self, state: State) -> State | None:
        if state.weights.shape != self.is_bias.shape:
            return None
        fresh = self.optimizer.remember(state.weights)
        fits = [part.shape for part in state.memory] == [part.shape for part in fresh]
        fits = fits and all(np.isfinite(part).all() for part in state.memory)
        if fits and self.method == "adam":
            fits = all((part >= 0).all() for part in state.memory[1:])  # squares, and a count
        return State(state.weights, state.memory if fits else fresh)

    def step(self, state: State, number: int) -> State | None:
        weights, design, targets, rows = state.weights, self.design, self.targets, None
        if self.batches:
            rows = self.batches.at(number)
            design, targets = design[rows], targets[rows]
        z, slopes, gradient = self.backward(weights, design, targets)
        pull = gradient + self.penalty.decay(weights) if self.penalty.l2 else gradient
        change, rate, memory = self.optimizer.update(weights, pull, self.rate, state.memory)
        after = self.penalty.shrink(weights + change, rate) if self.penalty.l1 else weights + change
        return State(after, memory, Move(weights, rows, z, slopes, gradient, rate, state.memory))

    @cached_property
    def penalty(self) -> Penalty:
        covers = np.ones_like(self.is_bias) if self.settings[PENALIZE_BIAS] else 1 - self.is_bias
        return Penalty(self.settings[L1], self.settings[L2], covers)

    def penalty_paid(self, state: State) -> float:
        return float(self.penalty.value(state.weights)) if self.penalty.active else 0.0

    @cached_property
    def rate(self) -> float:
        return self.settings[LEARNING_RATE] or self.auto_rate

    @cached_property
    def auto_rate(self) -> float:
        rate = self.adam_rate() if self.method == "adam" else self.stable_rate()
        if self.method == "momentum" and self.batches:
            rate *= 1 - MOMENTUM  # momentum adds up the noise of 1 / (1 − β) batches
        return float(f"{rate:.2g}")  # so that the number on screen is the number used

    @property
    def stability_limit(self) -> float | None:
        """The learning rate above which the run diverges, where that is known exactly."""
        return None

    @property
    def convex(self) -> bool:
        return False

    @property
    def can_diverge(self) -> bool:
        return self.optimizer.stable_below < np.inf

    @cached_property
    def target_size(self) -> float:
        """The scale of a typical error, against which a gradient or a cost is small or large."""
        if self.task is not Task.REGRESS:
            return 1.0
        spread = float(self.targets.std()) if np.ptp(self.targets) else 0.0
        return spread or float(abs(self.targets[0])) or 1.0

    @cached_property
    def bowl(self) -> Bowl:
        return Bowl(self.inputs, self.penalty.l2 * self.penalty.covers[: self.design.shape[1]])

    @property
    def loosest_tolerance(self) -> float:
        """Tried first, since the exact one takes a factorization: seconds with many features."""
        return NEVER_VANISHED * self.target_size

    @cached_property
    def tolerance(self) -> float:
        return self.bowl.tolerance(self.target_size, float(np.abs(self.targets).max()))

    def full_gradient(self, weights: Floats) -> Floats:
        """Of J + λR, over all the training points."""
        gradient = self.backward(weights, self.design, self.targets)[2]
        return self.penalty.steepest(weights, gradient) if self.penalty.active else gradient

    def has_vanished(self, gradient: Floats) -> bool:
        raise NotImplementedError

    def should_stop(self, records: Sequence[Record]) -> Status | None:
        last = records[-1]
        usual = max(records[0].objective, self.target_size**2)
        if last.objective > PLAIN_GROWTH * usual and self.can_diverge:
            return Status.DIVERGED
        # The objective all but stands still first, and that is free to check.
        early = len(records) <= EARLY_RECORDS
        if not early and last.cost and abs(last.objective - records[-2].objective) > 1e-9 * usual:
            return None
        return Status.CONVERGED if self._is_at_rest(last.state.weights) else None

    def _is_at_rest(self, weights: Floats) -> bool:
        # At a minimum the points' pulls only cancel, and a batch of them would still move on.
        if self.batches:
            slopes = self.loss.slope(self.forward(weights, self.design), self.targets)
            pull = np.abs(slopes).mean()
            if pull > self.loosest_tolerance or pull > self.tolerance:
                return False
        return self.has_vanished(self.full_gradient(weights))

    def conclude(self, status: Status, records: Sequence[Record]) -> Outcome:
        return Outcome(status, diagnosis.ending(self, status, records))

    def trend(self, state: State, records: Sequence[Record]) -> str:
        return diagnosis.trend(self, state, records)
