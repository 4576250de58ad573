"""Contour lines of a field that was sampled at a viewport's pixel centres."""

from collections.abc import Iterable
from typing import cast

import contourpy
import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.viewport import Viewport


def contours(field: Floats, viewport: Viewport, levels: Iterable[float] = (0.0,)) -> list[Floats]:
    field = field.reshape(viewport.rows, viewport.columns)
    if min(field.shape) < 2 or not np.isfinite(field).all():
        return []
    tracer = contourpy.contour_generator(z=field, line_type="Separate")
    first = np.array([viewport.xs[0], viewport.ys[0]])
    paths = (path for level in levels for path in cast(list[Floats], tracer.lines(level)))
    return [first + path * viewport.pixel for path in paths]
