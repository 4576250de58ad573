"""An optimizer is two pure functions: one makes its memory, one turns a gradient into a change."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats

Memory = tuple[Floats, ...]
# The change in the weights, the learning rate that each weight felt, and the next memory.
Update = tuple[Floats, Floats | float, Memory]

MOMENTUM = 0.9
ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, ADAM_EPSILON = 0.9, 0.999, 1e-8


class Optimizer(NamedTuple):
    remember: Callable[[Floats], Memory]
    update: Callable[[Floats, Floats, float, Memory], Update]
    stable_below: float  # on a bowl of curvature L, it diverges when αL is above this


def descend(weights: Floats, gradient: Floats, rate: float, memory: Memory) -> Update:
    """w ← w − α g"""
    return -rate * gradient, rate, memory


def keep_rolling(weights: Floats, gradient: Floats, rate: float, memory: Memory) -> Update:
    """w ← w − α g + β (w − the previous w)"""
    (previous,) = memory
    return MOMENTUM * (weights - previous) - rate * gradient, rate, (weights,)


def adapt(weights: Floats, gradient: Floats, rate: float, memory: Memory) -> Update:
    """w ← w − α m / (√v + ε), where m and v are running means of g and g²."""
    mean, square, count = memory
    mean = ADAM_MEAN_DECAY * mean + (1 - ADAM_MEAN_DECAY) * gradient
    square = ADAM_SQUARE_DECAY * square + (1 - ADAM_SQUARE_DECAY) * gradient**2
    steps = float(count[0]) + 1
    # Both means start at 0; the divisions undo that pull.
    rates = rate / (np.sqrt(square / (1 - ADAM_SQUARE_DECAY**steps)) + ADAM_EPSILON)
    return -rates * mean / (1 - ADAM_MEAN_DECAY**steps), rates, (mean, square, count + 1)


PLAIN = Optimizer(lambda weights: (), descend, 2)
OPTIMIZERS = {
    "momentum": Optimizer(lambda weights: (weights,), keep_rolling, 2 * (1 + MOMENTUM)),
    # Adam's steps have a bounded length.
    "adam": Optimizer(lambda weights: (0 * weights, 0 * weights, np.zeros(1)), adapt, np.inf),
}


def backtrack(
    objective: Callable[[Floats], float], weights: Floats, direction: Floats
) -> tuple[Floats, float] | None:
    """w ← w − α d, with α = 1 halved until the objective falls. Gives w and α, or None."""
    before = objective(weights)
    for halvings in range(60):
        rate = 0.5**halvings
        if objective(trial := weights - rate * direction) < before:
            return trial, rate
    return None
