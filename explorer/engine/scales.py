"""Axis ranges that change rarely and in jumps, and ticks for axes that aren't linear."""

import math

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.shapes import Ticks
from explorer.engine.viewport import Box
from explorer.learn.words import figure, percent


def round_up(value: float, steps: tuple[float, ...] = (1, 1.5, 2, 3, 5, 7)) -> float:
    """The next of 1, 1.5, 2, 3, 5, 7, 10, 15, …"""
    if not 1e-300 < value < 1e300:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (*steps, 10) if step * decade >= value * (1 - 1e-12))


def steady(box: Box) -> Box:
    """A box that holds this one, and stays the same when this one changes a little."""
    sizes = np.array([round_up(1.1 * box.width), round_up(1.1 * box.height)])
    return Box.about(np.round(box.centre / sizes * 16) * sizes / 16, *sizes)


def decades(values: Floats, most: int = 12) -> tuple[int, int]:
    """The powers of ten that enclose the positive values, cut short at the low end."""
    positive = values[np.isfinite(values) & (values > 0)]
    if not len(positive):
        return -1, 0
    high = math.ceil(math.log10(positive.max()))
    return min(high - 1, max(math.floor(math.log10(positive.min())), high - most)), high


def log_of(values: Floats, low: int) -> Floats:
    """Values below the axis, 0 included, go off its end."""
    return np.log10(np.maximum(values, 10.0 ** (low - 1)))


def log_ticks(low: int, high: int) -> Ticks:
    stride = math.ceil((high - low) / 5)
    multiples = (1, 2, 5) if high - low <= 2 else (1,)
    values = [m * 10.0**power for power in range(high, low - 1, -stride) for m in multiples]
    return [(math.log10(value), figure(value)) for value in values]


def whole_ticks(low: int, high: int) -> Ticks:
    stride = int(round_up(max(1, (high - low) / 8), (1, 2, 5)))
    return [(n, str(n)) for n in range(low, high + 1) if n % stride == 0]


def percent_ticks(top: float) -> Ticks:
    return [(share, percent(share)) for share in np.linspace(0, top, 5)]
