"""A plane of weight space. Each row (a, b, c) of `lines` allows a·u + b·v + c > 0."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.engine.viewport import Box, Viewport

Array = TypeVar("Array", Floats, Ints)

ON_THE_LINE = 1e-14  # nearer than this, in a region of size 1, is rounding
CHUNK = 16_384  # numbers worked on at once: few enough to stay in the processor's cache
SQUARE = np.array([[-1.0, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]])  # as (u, v, 1)


def feasible_polygon(lines: Floats, box: Box) -> Floats:
    """The corners, anticlockwise, of the part of the box that every line allows."""
    centre, half = _centre_and_half(box)
    return centre + half * clip_by_all(SQUARE, _seen_from(lines, centre, half))[:, :2]


def nearest_part(lines: Floats) -> Box | None:
    """The feasible region's bounds or, if it has none, those of its end nearest the origin."""
    # In these units the lines cross the axes at about 1, whatever the data's scale.
    sizes = np.abs(lines).max(axis=0, initial=0.0)
    sizes[sizes == 0] = 1.0
    lines, units = lines / sizes, sizes[2] / sizes[:2]

    bounded = _face_every_way(lines)
    part = None
    for reach in (1e3, 1e6, 1e9, 1e12):  # a small box first, since it resolves a finer polygon
        polygon = feasible_polygon(lines, Box(-reach, reach, -reach, reach))
        if len(polygon):
            is_corner = np.abs(polygon).max(axis=1) < reach * (1 - 1e-9)
            part = polygon if bounded else _near_end(polygon, polygon[is_corner])
            if is_corner.all() or not bounded:
                break
    if part is None:
        return None
    (left, bottom), (right, top) = part.min(axis=0) * units, part.max(axis=0) * units
    return Box(float(left), float(right), float(bottom), float(top))


def violations(lines: Floats, viewport: Viewport) -> Ints:
    """How many lines forbid each pixel's centre.

    Along a row of pixels a line changes its verdict once at most. So mark where, and add up.
    """
    xs, ys = viewport.xs, viewport.ys
    a, b, c = lines.T
    at_corners = np.array([a * x + b * y + c <= 0 for x in xs[[0, -1]] for y in ys[[0, -1]]])
    everywhere = at_corners.all(axis=0)
    crossing = at_corners.any(axis=0) & ~everywhere

    changes = np.zeros((viewport.rows, viewport.columns + 1), dtype=np.intp)
    changes[:, 0] = np.count_nonzero(everywhere) + np.count_nonzero(crossing & (a > 0))
    for level in chunks(lines[crossing & (a == 0)], viewport.rows):
        changes[:, 0] += np.count_nonzero(ys[:, None] * level[:, 1] + level[:, 2] <= 0, axis=1)
    for some in chunks(lines[crossing & (a > 0)], viewport.rows):
        mark(changes, _first_column_past(some, viewport), -1)
    for some in chunks(lines[crossing & (a < 0)], viewport.rows):
        mark(changes, _first_column_past(some, viewport), +1)
    return np.cumsum(changes[:, :-1], axis=1)


def segments_in(lines: Floats, box: Box) -> tuple[Floats, Ints]:
    """The two ends (n, 2, 2) of each line that crosses the box, and its row in `lines`."""
    centre, half = _centre_and_half(box)
    seen = _seen_from(lines, centre, half)
    rows = np.flatnonzero(np.abs(seen[:, 2]) < np.abs(seen[:, 0]) + np.abs(seen[:, 1]))
    normals = seen[rows, :2]
    foot = -seen[rows, 2:] * normals  # the line's nearest point to the centre
    along = normals[:, ::-1] * [-1, 1]

    # On each axis, how far the line can go either way before it leaves the square.
    speed, ahead = np.abs(along), np.sign(along) * foot
    with np.errstate(divide="ignore", over="ignore"):
        steps = np.column_stack([(-(1 + ahead) / speed).max(1), ((1 - ahead) / speed).min(1)])
    ends = foot[:, None, :] + steps[:, :, None] * along[:, None, :]
    return centre + half * np.clip(ends, -1, 1), rows


# The next four serve the globe too: there a corner is a unit vector, and here it is (u, v, 1).


def clip(corners: Floats, normal: Floats) -> Floats:
    """The part of a convex polygon where corner · normal > 0, if that has any area."""
    margins = corners @ normal
    margins[np.abs(margins) <= ON_THE_LINE] = 0
    if not np.any(margins > 0):
        return corners[:0]
    following = (np.arange(len(corners)) + 1) % len(corners)
    cut = np.flatnonzero(margins * margins[following] < 0)
    here, there = margins[cut, None], margins[following[cut], None]
    crossings = (here * corners[following[cut]] - there * corners[cut]) / (here - there)
    kept = np.flatnonzero(margins >= 0)
    return np.concatenate([corners[kept], crossings])[np.argsort(np.append(kept, cut + 0.5))]


def clip_by_all(
    corners: Floats, normals: Floats, clip_by: Callable[[Floats, Floats], Floats] = clip
) -> Floats:
    """Cut each corner by the line that it violates most, until no line is violated.

    A line that allows every corner will never matter again, so few survive the first rounds.
    """
    while len(corners) and len(normals):
        deepest, culprits = np.zeros(len(corners)), np.zeros(len(corners), dtype=np.intp)
        matters = np.zeros(len(normals), dtype=bool)
        for rows in chunks(np.arange(len(normals)), len(corners)):
            margins = corners @ normals[rows[0] : rows[-1] + 1].T
            matters[rows] = margins.min(axis=0) < -ON_THE_LINE
            least = margins.min(axis=1)
            culprits = np.where(least < deepest, rows[margins.argmin(axis=1)], culprits)
            deepest = np.minimum(least, deepest)
        for row in np.unique(culprits[deepest < -ON_THE_LINE]):
            corners = clip_by(corners, normals[row])
            matters[row] = False
        normals = normals[matters]
    return corners


def chunks(rows: Array, numbers_each: int) -> Iterator[Array]:
    size = max(16, CHUNK // max(1, numbers_each))
    return (rows[start : start + size] for start in range(0, len(rows), size))


def mark(changes: Ints, columns: Ints, change: int) -> None:
    """Add `change` to each row of an image, at each column listed in that row of `columns`."""
    row_starts = np.arange(len(changes))[:, None] * changes.shape[1]
    np.add.at(changes.reshape(-1), (columns + row_starts).ravel(), change)


def _centre_and_half(box: Box) -> tuple[Floats, Floats]:
    half = np.array([box.width, box.height]) / 2
    return np.array([box.left, box.bottom]) + half, half


def _seen_from(lines: Floats, centre: Floats, half: Floats) -> Floats:
    """The lines in coordinates that make a box the square ±1, scaled to measure distance."""
    a, b, c = lines.T
    a, b, c = a * half[0], b * half[1], a * centre[0] + b * centre[1] + c
    lengths = np.hypot(a, b)
    # All that matters about a line far from the square, or with a = b = 0, is its verdict.
    far = np.abs(c) >= 2 * lengths
    c = np.where(far, np.where(c > 0, 1.0, -1.0), c)
    lengths[far] = 1.0
    return np.column_stack([a * ~far / lengths, b * ~far / lengths, c / lengths])


def _face_every_way(lines: Floats) -> bool:
    """Is every direction blocked by some line? Then what they allow is bounded."""
    a, b, _ = lines[lines[:, :2].any(axis=1)].T
    angles = np.sort(np.arctan2(b, a))
    return len(angles) > 2 and bool(
        np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.pi - ON_THE_LINE
    )


def _near_end(polygon: Floats, corners: Floats) -> Floats:
    """The part of a polygon around its nearest point to the origin, with most of `corners`."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    turns = polygon[:, 0] * edges[:, 1] - polygon[:, 1] * edges[:, 0]
    nearest = np.zeros(2)
    if np.any(turns < 0):  # the origin is outside
        lengths = np.maximum(np.sum(edges**2, axis=1), np.finfo(float).tiny)
        feet = polygon + edges * np.clip(-np.sum(polygon * edges, axis=1) / lengths, 0, 1)[:, None]
        nearest = feet[np.argmin(np.hypot(*feet.T))]
    # The median, because two lines that are nearly parallel meet very far away.
    spread = np.median(np.abs(corners - nearest).max(axis=1)) if len(corners) else 0.0
    radius = 2 * max(float(spread), float(np.hypot(*nearest)), 0.5)
    part = np.column_stack([(polygon - nearest) / radius, np.ones(len(polygon))])
    sides = np.array([[1.0, 0, 1], [-1, 0, 1], [0, 1, 1], [0, -1, 1]])
    return nearest + radius * clip_by_all(part, sides)[:, :2]


def _first_column_past(lines: Floats, viewport: Viewport) -> Ints:
    """For each row of pixels and each line (a ≠ 0), the first column to the line's right."""
    a, b, c = lines.T
    xs, rise = viewport.xs, viewport.ys[:, None] * b
    with np.errstate(over="ignore"):
        position = (-(rise + c) / a - viewport.box.left) * (viewport.columns / viewport.box.width)
    column = np.clip(position, 0, viewport.columns - 1).astype(np.intp)
    # Only the pixel that the line passes through is in doubt, so ask it.
    forbidden = a * xs[column] + rise + c <= 0
    return np.asarray(column + (forbidden == (a > 0)))
