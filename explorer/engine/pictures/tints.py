"""Numbers as the codes of a raster with one ramp."""

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.engine.shapes import LEVELS

MOST_SHADED = 1000  # points whose mistakes are counted at every pixel


def depth_codes(shares: Floats) -> Ints:
    result: Ints = (np.nan_to_num(shares).clip(0, 1) * (LEVELS - 1)).astype(np.uint16)
    return result


def mistake_codes(counts: Ints, points: int) -> Ints:
    """The first few mistakes get the largest steps of shade."""
    return depth_codes((np.arange(points + 1) / points) ** 0.7).take(counts)
