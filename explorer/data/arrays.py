"""Names for the kinds of array that pass between the layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# glibc hands each freed array back to the system until it has seen a larger one freed. Faulting
# those pages in again took two thirds of a frame's time, so it is shown a large one at the start.
np.empty(10 * 2**20, np.uint8)
