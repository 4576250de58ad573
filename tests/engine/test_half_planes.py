import numpy as np
import pytest

from explorer.engine.half_planes import feasible_polygon, nearest_part, segments_in, violations
from explorer.engine.viewport import Box, Viewport
from explorer.learn.separation import is_separable

BOX = Box(-4, 4, -3, 5)
TRIANGLE = np.array([[1.0, 0, -1], [0, 1, -1], [-1, -1, 4]])


def area(polygon):
    u, v = polygon.T
    return (u @ np.roll(v, -1) - v @ np.roll(u, -1)) / 2


def random_lines(seed):
    """Odd seeds give small whole numbers, and so parallel, repeated and concurrent lines."""
    rng = np.random.default_rng(seed)
    shape = (rng.integers(1, 8), 3)
    return rng.integers(-2, 3, shape).astype(float) if seed % 2 else rng.normal(size=shape)


def brute_force(lines, viewport):
    a, b, c = lines.T
    return np.sum(a * viewport.xs[:, None] + b * viewport.ys[:, None, None] + c <= 0, axis=2)


def test_a_triangle():
    polygon = feasible_polygon(TRIANGLE, BOX)
    assert sorted(polygon.round(12).tolist()) == [[1, 1], [1, 3], [3, 1]]
    assert area(polygon) == pytest.approx(2)


@pytest.mark.parametrize(
    "lines",
    [
        [[0, 0, 0]],
        [[0, 0, -1]],
        [[1, 2, 0.3], [-1, -2, -0.3]],
        [[1, 0, 0], [0, 1, 0], [-1, -1, 0]],
    ],
)
def test_no_interior_is_empty(lines):
    assert feasible_polygon(np.array(lines, dtype=float), BOX).shape == (0, 2)
    assert nearest_part(np.array(lines, dtype=float)) is None


@pytest.mark.parametrize("lines", [np.empty((0, 3)), np.array([[0.0, 0, 1]])])
def test_nothing_forbidden_leaves_the_box(lines):
    assert area(feasible_polygon(lines, BOX)) == 64
    assert nearest_part(lines) == pytest.approx(Box(-1, 1, -1, 1))


def test_every_tangent_of_a_circle_is_an_edge():
    angles = np.arange(500) * 2 * np.pi / 500
    polygon = feasible_polygon(np.column_stack([np.cos(angles), np.sin(angles), np.ones(500)]), BOX)
    assert len(polygon) == 500
    assert area(polygon) == pytest.approx(500 * np.tan(np.pi / 500))


def test_the_polygon_agrees_with_the_linear_program_and_the_pixels():
    viewport = Viewport(BOX, 41, 37)
    u, v = np.meshgrid(viewport.xs, viewport.ys)
    for seed in range(150):
        lines = random_lines(seed)
        part = nearest_part(lines)
        assert (part is not None) == is_separable(np.vstack([lines, [0, 0, 1]]))
        assert part is None or area(feasible_polygon(lines, part)) > 0

        polygon = feasible_polygon(lines, BOX)
        allowed = brute_force(lines, viewport) == 0
        if not len(polygon):
            assert not allowed.any()
            continue
        edges = zip(polygon, np.roll(polygon, -1, axis=0) - polygon, strict=True)
        depth = np.min([e[0] * (v - p[1]) - e[1] * (u - p[0]) for p, e in edges], axis=0)
        clear = np.abs(depth) > 1e-9
        assert np.array_equal(depth[clear] > 0, allowed[clear])


@pytest.mark.parametrize("scale", [1, 1e-9, 1e9])
def test_a_bounded_region_gives_its_bounds_at_any_scale(scale):
    part = nearest_part(TRIANGLE * [1 / scale, scale, 1])
    assert np.allclose(part, [scale, 3 * scale, 1 / scale, 3 / scale], rtol=1e-9, atol=0)


def test_a_long_sliver_gives_its_bounds():
    part = nearest_part(np.array([[1, 0, 0], [0, 1, 0], [-1e-5, -1, 1]]))
    assert part == pytest.approx(Box(0, 1e5, 0, 1), abs=1e-6)


def test_an_open_region_is_seen_from_its_corner():
    part = nearest_part(np.array([[1.0, 0, -50], [0, 1, -70]]))
    assert (part.left, part.bottom) == pytest.approx((50, 70))
    assert 10 < part.width < 500


@pytest.mark.parametrize(
    "viewport",
    [
        Viewport(Box(-4.5, 4.5, -4.5, 4.5), 9, 9),  # whole-number lines run through pixel centres
        Viewport(BOX, 53, 31),
        Viewport(Box(1 - 1e-9, 1 + 1e-9, -1e-9, 1e-9), 20, 20),
        Viewport(BOX, 1, 1),
    ],
)
def test_violations_match_brute_force(viewport):
    lines = np.vstack([*map(random_lines, range(400)), [1e-320, 1, 0.1], [0, 0, 0]])
    assert np.array_equal(violations(lines, viewport), brute_force(lines, viewport))


def test_segments_run_along_their_lines_from_side_to_side():
    lines = np.vstack([random_lines(seed) for seed in range(100)])
    segments, rows = segments_in(lines, BOX)
    at_corners = lines @ np.array([[u, v, 1] for u in BOX[:2] for v in BOX[2:]]).T
    crossing = (at_corners.min(axis=1) < 0) & (at_corners.max(axis=1) > 0)
    assert np.array_equal(rows, np.flatnonzero(crossing))
    assert np.allclose(np.einsum("nej,nj->ne", segments, lines[rows, :2]), -lines[rows, 2:])
    assert np.allclose(np.abs(segments - [0, 1]).max(axis=2), 4)
    assert np.all(np.abs(segments[:, 0] - segments[:, 1]).max(axis=1) > 1e-9)
