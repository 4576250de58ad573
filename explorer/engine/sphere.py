"""The globe: with three weights only their direction matters, so weight space is a sphere.

Each row of `signed` allows a hemisphere, and the feasible region is a spherical polygon. The rows
of a `rotation` are the screen's right, up and toward-the-viewer directions in weight space. The
view is orthographic, so the globe covers the unit disc.
"""

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.engine.half_planes import ON_THE_LINE, chunks, clip, clip_by_all, mark
from explorer.engine.viewport import Viewport

ARC_STEP = 0.01  # radians between samples of an arc; a chord then strays by 1e-5 of the radius
MOST_SAMPLES = 100_000  # beyond this, a long path's arcs are sampled more coarsely


def cone_corners(signed: Floats, inside: Floats) -> Floats:
    """The feasible polygon's unit vertices, anticlockwise from outside, given feasible weights.

    Long edges get extra vertices, so each edge is the short arc between its ends, even for a lune
    or a hemisphere. A region too thin for floats to resolve is the single vertex `inside`.
    """
    normals = _unit(signed)
    right, up, _ = facing(normals[np.argmin(normals @ inside)])
    corners = clip_by_all(np.array([right, up, -right, -up]), normals, _clip_on_sphere)
    return corners if len(corners) else _unit(inside)[None, :]


def cone_centre(corners: Floats, inside: Floats) -> tuple[Floats, float]:
    """A direction in the middle of the polygon, and the angle from it to the furthest corner."""
    if len(corners) < 3:
        return _unit(inside), 0.0
    following = np.roll(corners, -1, axis=0)
    # The outline's centre of mass vanishes for a hemisphere, and the surface's drowns in rounding
    # for a sliver. Both point into the polygon, and their sum is always sound.
    lengths = _angles(corners, following)
    outline = lengths @ (corners + following)
    surface = lengths @ _unit(np.cross(corners, following - corners))
    centre = _unit(outline + surface)
    return centre, float(_angles(corners, centre).max())


def visible_region(corners: Floats, rotation: Floats) -> Floats:
    """The outline on screen of the polygon's front part. Its last point repeats its first."""
    front = _clip_on_sphere(corners, rotation[2])
    if len(front) < 3:
        return np.empty((0, 2))
    return _along_arcs(np.concatenate([front, front[:1]])) @ rotation[:2].T


def globe_violations(signed: Floats, rotation: Floats, viewport: Viewport) -> Ints:
    """How many rows have a margin ≤ 0 at each pixel's centre, or −1 off the globe.

    A row of pixels is half of a circle, from which each point forbids one arc. So mark where the
    arcs start and stop, and add up.
    """
    xs, ys = viewport.xs, viewport.ys
    normals = _unit(signed) @ rotation.T
    lowest, highest = _margin_bounds(normals, xs, ys)
    normals = normals[(lowest <= 0) & (highest > 0)]
    level = np.hypot(normals[:, 0], normals[:, 2]) < 1e-100  # their circle is a row of pixels

    changes = np.zeros((viewport.rows, viewport.columns + 1), dtype=np.intp)
    changes[:, 0] = np.count_nonzero(highest <= 0)
    for some in chunks(normals[level], viewport.rows):
        changes[:, 0] += np.count_nonzero(ys[:, None] * some[:, 1] <= 0, axis=1)
    for some in chunks(normals[~level], viewport.rows):
        _mark_arcs(changes, some, viewport)
    counts = np.cumsum(changes[:, :-1], axis=1)
    counts[xs**2 > 1 - ys[:, None] ** 2] = -1
    return counts


def great_circle(normal: Floats, rotation: Floats) -> Floats:
    """The front half of the circle where a point's margin is 0; all of it if that is the limb."""
    if not normal.any():
        return np.empty((0, 2))
    pole = rotation @ _unit(normal)
    on_limb, nearest, _ = facing(pole, up_hint=np.array([0.0, 0.0, 1.0]))
    sweep = np.pi if np.hypot(pole[0], pole[1]) > 1e-9 else 2 * np.pi
    angles = np.linspace(0, sweep, round(sweep / ARC_STEP))
    return np.asarray(np.outer(np.cos(angles), on_limb) + np.outer(np.sin(angles), nearest))[:, :2]


def front_path(directions: Floats, rotation: Floats) -> list[Floats]:
    """The visible pieces of a path through weight vectors, each running right up to the limb."""
    usable = directions.any(axis=1) & np.isfinite(directions).all(axis=1)
    if not usable.any():
        return []
    path = _along_arcs(_unit(directions[usable]) @ rotation.T)
    in_front = path[:, 2] >= -ON_THE_LINE
    after = np.flatnonzero(in_front[:-1] != in_front[1:]) + 1
    depths = np.abs(path[:, 2:])
    on_limb = _unit(path[after - 1] * depths[after] + path[after] * depths[after - 1])

    # Each crossing goes in twice, to end one piece and start the next. Pieces take turns in front.
    path = np.insert(path, np.repeat(after, 2), np.repeat(on_limb, 2, axis=0), axis=0)
    pieces = np.split(path[:, :2], after + 2 * np.arange(len(after)) + 1)
    return pieces[0 if in_front[0] else 1 :: 2]


def facing(direction: Floats, up_hint: Floats | None = None) -> Floats:
    """The rotation that centres a direction, with `up_hint` (or the last weight) upwards."""
    axes = np.eye(3)
    toward = _unit(direction) if direction.any() else axes[0]
    hints = [axes[2], axes[1]] if up_hint is None else [_unit(up_hint), axes[2], axes[1]]
    sideways = (np.cross(hint, toward) for hint in hints)
    right = next(side for side in sideways if np.linalg.norm(side) > 1e-9)
    up = _unit(np.cross(toward, right))
    return np.array([np.cross(up, toward), up, toward])


def turned(rotation: Floats, dx: float, dy: float) -> Floats:
    """The rotation after a drag of (dx, dy) radii, right and up, which rolls the surface along."""
    angle = np.hypot(dx, dy)
    if angle == 0:
        return rotation
    spin = np.array([[0, 0, dx], [0, 0, dy], [-dx, -dy, 0]]) / angle
    turn = np.eye(3) + np.sin(angle) * spin + (1 - np.cos(angle)) * spin @ spin  # Rodrigues
    # Take the nearest orthonormal matrix, or rounding would build up over a long drag.
    left, _, right = np.linalg.svd(turn @ rotation)
    return np.asarray(left @ right, dtype=np.float64)


def direction_at(xy: Floats | tuple[float, float], rotation: Floats) -> Floats:
    """The unit vector under a position on screen, or the nearest one on the limb."""
    x, y = xy
    return _unit(np.array([x, y, np.sqrt(max(0.0, 1 - x * x - y * y))])) @ rotation


def _unit(vectors: Floats) -> Floats:
    """Each vector at length 1, however long or short it was. Zero stays zero."""
    lengths = np.hypot(np.hypot(vectors[..., :1], vectors[..., 1:2]), vectors[..., 2:])
    return vectors / np.where(lengths > 0, lengths, 1.0)


def _angles(first: Floats, second: Floats) -> Floats:
    """Between unit vectors. Unlike arccos, this is accurate when they are close."""
    apart, together = np.linalg.norm(first - second, axis=1), np.linalg.norm(first + second, axis=1)
    return np.asarray(2 * np.arctan2(apart, together))


def _clip_on_sphere(corners: Floats, normal: Floats) -> Floats:
    if len(corners) > 2 and np.abs(corners @ normal).max() <= ON_THE_LINE:
        # The polygon is a hemisphere with this very edge: the same one, or the opposite one.
        return corners if np.cross(corners[0], corners[1]) @ normal > 0 else corners[:0]
    corners = _unit(clip(corners, normal))
    following = np.roll(corners, -1, axis=0)
    # The new edge may be as much as half a circle, and its ends then don't say which half.
    long = np.flatnonzero(np.sum(corners * following, axis=1) < -0.5)
    if not len(long):
        return corners
    middles = _unit(np.cross(normal, corners[long] - following[long]))
    return np.insert(corners, long + 1, middles, axis=0)


def _along_arcs(points: Floats) -> Floats:
    """The unit vectors given, with more along the great arc from each to the next."""
    starts, ends = points[:-1], points[1:]
    angles = _angles(starts, ends)
    headings = _unit(ends - starts * np.sum(starts * ends, axis=1, keepdims=True))
    opposite = np.flatnonzero(angles > np.pi - 1e-9)  # any way round is as short as another
    across = np.eye(3)[np.abs(starts[opposite]).argmin(axis=1)]
    headings[opposite] = _unit(np.cross(starts[opposite], across))

    step = np.clip(angles.sum() / MOST_SAMPLES, ARC_STEP, 30 * ARC_STEP)
    samples = 1 + (angles / step).astype(np.intp)
    arc = np.repeat(np.arange(len(starts)), samples)
    number = np.arange(len(arc)) - (np.cumsum(samples) - samples)[arc]
    turn = (number * (angles / samples)[arc])[:, None]
    return np.concatenate([np.cos(turn) * starts[arc] + np.sin(turn) * headings[arc], points[-1:]])


def _margin_bounds(normals: Floats, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """Bounds on each margin over the part in view. Zoomed in, they settle nearly every point."""
    from_centre = np.array([np.min(xs**2) + np.min(ys**2), np.max(xs**2) + np.max(ys**2)])
    nearest, furthest = np.sqrt(np.maximum(0, 1 - from_centre))
    low, high = np.array([xs[0], ys[0], furthest]), np.array([xs[-1], ys[-1], nearest])
    middle = normals @ ((low + high) / 2)
    spread = np.abs(normals) @ (np.abs(high - low) / 2 + ON_THE_LINE)
    return middle - spread, middle + spread


def _mark_arcs(changes: Ints, normals: Floats, viewport: Viewport) -> None:
    """At height y the globe is a circle in x and z, and a point forbids a·x + c·z ≤ d of it."""
    a, b, c = normals.T / np.hypot(normals[:, 0], normals[:, 2])
    ys = viewport.ys[:, None]
    radii = np.sqrt(np.maximum(0, 1 - ys**2))
    d = ys * -b
    half_chord = np.sqrt(np.maximum(0, radii**2 - d**2))
    middle_x, middle_z, along_x, along_z = d * a, d * c, half_chord * c, half_chord * a

    # Unroll the circle from its left end: over the front a position is x, and it goes on rising
    # round the back, off the globe. An arc that stops before it starts covers the left end.
    start, stop = middle_x + along_x, middle_x - along_x
    start = np.where(middle_z >= along_z, start, 2 * radii - start)
    stop = np.where(middle_z >= -along_z, stop, 2 * radii - stop)
    changes[:, 0] += np.count_nonzero((start > stop) | (d >= radii), axis=1)

    # Where the chord misses the circle, start and stop are equal, and must cancel.
    per_unit, first = viewport.columns / viewport.box.width, viewport.xs[0]
    start = np.ceil((start - first) * per_unit)
    stop = np.where(half_chord > 0, np.floor((stop - first) * per_unit) + 1, start)
    mark(changes, np.clip(start, 0, viewport.columns).astype(np.intp), +1)
    mark(changes, np.clip(stop, 0, viewport.columns).astype(np.intp), -1)
