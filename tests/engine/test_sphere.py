import numpy as np
import pytest

from explorer.engine.sphere import (
    cone_centre,
    cone_corners,
    direction_at,
    facing,
    front_path,
    globe_violations,
    great_circle,
    turned,
    visible_region,
)
from explorer.engine.viewport import Box, Viewport
from explorer.learn.separation import separate

X, Y, Z = AXES = np.eye(3)
WHOLE = Viewport(Box(-1.1, 1.1, -1.1, 1.1), 41, 39)


def random_rotation(rng):
    return np.linalg.qr(rng.normal(size=(3, 3)))[0]


def pixel_margins(signed, rotation, viewport):
    x, y = np.meshgrid(viewport.xs, viewport.ys)
    squared_depth = 1 - x**2 - y**2
    directions = np.stack([x, y, np.sqrt(np.abs(squared_depth))], axis=2) @ rotation
    return directions @ signed.T, squared_depth >= 0


def encloses(outline, viewport):
    """The even-odd rule at each pixel."""
    x, y = viewport.xs[:, None], viewport.ys[:, None, None]
    (x0, y0), (x1, y1) = outline[:-1].T, outline[1:].T
    to_the_left = ((x1 - x0) * (y - y0) > (y1 - y0) * (x - x0)) == (y1 > y0)
    return np.sum(((y0 > y) != (y1 > y)) & to_the_left, axis=2) % 2 == 1


def test_an_octant():
    corners = cone_corners(AXES, np.ones(3))
    assert sorted(corners.round(12).tolist()) == sorted(AXES.tolist())
    centre, radius = cone_centre(corners, np.ones(3))
    assert centre == pytest.approx(np.ones(3) / 3**0.5)
    assert radius == pytest.approx(np.arccos(3**-0.5))


@pytest.mark.parametrize(("signed", "middle"), [([Z, 2 * Z], Z), ([X, Y], (X + Y) / 2**0.5)])
def test_a_hemisphere_and_a_lune(signed, middle):
    inside = np.array([1.0, 2, 3])
    corners = cone_corners(np.array(signed), inside)
    centre, radius = cone_centre(corners, inside)
    assert centre == pytest.approx(middle)
    assert radius == pytest.approx(np.pi / 2)
    assert len(visible_region(corners, facing(centre))) > 100
    assert visible_region(corners, facing(-centre)).shape == (0, 2)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 2000), (1e-9, 0), (1e9, 0)])
def test_the_centre_of_a_thin_region_is_feasible(scale, offset):
    points = np.random.default_rng(0).normal(size=(2000, 2))
    signs = np.sign(points @ [1, 2] - 0.3)[:, None]
    signed = signs * np.column_stack([np.ones(2000), points * scale + offset])
    inside = separate(signed).weights
    centre, radius = cone_centre(cone_corners(signed, inside), inside)
    assert np.all(signed @ centre > 0)
    assert radius > 0


def test_the_outline_encloses_the_feasible_pixels():
    rng = np.random.default_rng(1)
    for trial in range(120):
        shape = (rng.integers(1, 7), 3)
        # Whole numbers seen along an axis put corners and edges exactly on the limb.
        signed = rng.integers(-1, 2, shape).astype(float) if trial % 2 else rng.normal(size=shape)
        rotation = rng.permutation(AXES) * rng.choice([-1, 1], 3)
        rotation = rotation if trial % 3 else random_rotation(rng)
        margins, on_globe = pixel_margins(signed, rotation, WHOLE)
        least = margins.min(axis=2)
        inside = separate(signed).weights
        if inside is None:
            assert np.all(least[on_globe] < 1e-12)
            continue
        outline = visible_region(cone_corners(signed, inside), rotation)
        clear = np.abs(least) > 1e-3
        assert np.array_equal(encloses(outline, WHOLE)[clear], (on_globe & (least > 0))[clear])


@pytest.mark.parametrize(
    "viewport",
    [
        WHOLE,
        Viewport(Box(0.6, 1.2, -0.3, 0.7), 30, 50),
        Viewport(Box(-1e-7, 1e-7, -1e-7, 1e-7), 20, 20),
        Viewport(Box(2, 3, 2, 3), 4, 4),
    ],
)
def test_violations_match_brute_force(viewport):
    rng = np.random.default_rng(2)
    for _ in range(5):
        rotation = random_rotation(rng)
        near_the_centre = rng.normal(size=(50, 3)) * [1, 1, 1e-7] @ rotation
        signed = np.vstack([rng.normal(size=(500, 3)), near_the_centre, np.zeros(3)])
        margins, on_globe = pixel_margins(signed, rotation, viewport)
        expected = np.where(on_globe, np.sum(margins <= 0, axis=2), -1)
        assert np.array_equal(globe_violations(signed, rotation, viewport), expected)


def test_violations_of_circles_in_line_with_the_screen():
    viewport = Viewport(Box(-1.125, 1.125, -1.125, 1.125), 9, 9)
    for normal in np.indices((3, 3, 3)).reshape(3, -1).T - 1.0:
        margins, on_globe = pixel_margins(normal[None], AXES, viewport)
        counts = globe_violations(normal[None], AXES, viewport)
        clear = on_globe & (np.abs(margins[..., 0]) > 1e-9)
        assert np.array_equal(counts[clear], margins[clear, 0] <= 0)
        assert set(counts[on_globe]) <= {0, 1}


def test_a_great_circle_runs_over_the_front_from_limb_to_limb():
    rng = np.random.default_rng(3)
    for _ in range(10):
        normal, rotation = rng.normal(size=3), random_rotation(rng)
        curve = great_circle(normal, rotation)
        assert np.allclose([direction_at(xy, rotation) @ normal for xy in curve[::9]], 0, atol=1e-6)
        assert np.hypot(*curve[0]) == pytest.approx(1)
        assert curve[0] == pytest.approx(-curve[-1])
    limb = great_circle(Z, AXES)
    assert np.allclose(np.hypot(*limb.T), 1)
    assert limb[0] == pytest.approx(limb[-1])
    assert great_circle(np.zeros(3), AXES).shape == (0, 2)


def test_a_path_breaks_at_the_limb():
    path = np.array([0 * Z, 1e-200 * Z, 1e200 * (X - Z), Y - Z, Y + Z])
    leaving, returning = front_path(path, AXES)
    assert np.allclose(leaving[[0, -1]], [[0, 0], [1, 0]])
    assert np.allclose(returning[[0, -1]], [[0, 1], [0, 0.5**0.5]])
    assert np.abs(np.diff(leaving, axis=0)).max() < 0.02


def test_short_and_reversing_paths():
    assert front_path(np.zeros((2, 3)), AXES) == []
    assert front_path(np.array([-Z]), AXES) == []
    assert front_path(np.array([Z]), AXES)[0].tolist() == [[0, 0]]
    (piece,) = front_path(np.array([Z, Z, -Z]), AXES)
    assert np.hypot(*piece[-1]) == pytest.approx(1)


@pytest.mark.parametrize("direction", [X, -Y, Z, np.array([1e-12, 0, -1]), np.array([1.0, 2, 3])])
@pytest.mark.parametrize("up_hint", [None, Y, Z])
def test_facing_centres_a_direction_without_mirroring(direction, up_hint):
    rotation = facing(direction, up_hint)
    assert np.allclose(rotation @ rotation.T, AXES)
    assert np.linalg.det(rotation) == pytest.approx(1)
    assert rotation @ direction == pytest.approx([0, 0, np.linalg.norm(direction)])
    assert up_hint is None or rotation[0] @ up_hint == pytest.approx(0, abs=1e-9)


def test_the_surface_follows_the_pointer():
    rotation = random_rotation(np.random.default_rng(4))
    grabbed = direction_at((0, 0), rotation)
    assert turned(rotation, 0.02, -0.01)[:2] @ grabbed == pytest.approx([0.02, -0.01], rel=1e-3)
    assert np.array_equal(turned(rotation, 0, 0), rotation)


def test_a_position_off_the_globe_is_clamped_to_the_limb():
    assert direction_at((3, 4), AXES) == pytest.approx([0.6, 0.8, 0])
