import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier

from explorer.engine.neighbour_map import neighbour_map
from explorer.learn.neighbours import Neighbours, vote_weights, winners

# Pixels fall on the lattice's points, and on the lines halfway between them.
XS, YS = np.arange(-10, 91) / 80, np.arange(-3, 44) / 40


def pixels(xs, ys):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def final_map(neighbours, xs, ys, k, by_distance=False, classes=10):
    *_, (image, exact) = neighbour_map(neighbours, xs, ys, k, by_distance, classes)
    assert exact
    return image


def assert_exact(neighbours, xs, ys, k, by_distance):
    distances, rows = neighbours.nearest(pixels(xs, ys), k)
    expected = winners(neighbours.targets[rows], vote_weights(distances, by_distance), 10)
    image = final_map(neighbours, xs, ys, k, by_distance)
    assert_array_equal(image, expected.reshape(len(ys), len(xs)))


def stripes(random):
    x = random.random((150, 2))
    return x, np.array([0, 4, 9])[(3 * x[:, 0]).astype(int)]


def noise(random):
    return random.random((300, 2)), random.integers(10, size=300)


def lattice(random):
    return random.integers(11, size=(150, 2)) / 10, random.integers(3, size=150)


def piles(random):
    return random.random((4, 2))[random.integers(4, size=900)], random.random(900) // 0.99


def specks(random):
    """Two crowds, each smaller than a pixel."""
    labels = random.integers(2, size=600)
    return random.normal(0.3 + 0.4 * labels[:, None], 1e-4, size=(600, 2)), labels


def few(random):
    return random.random((4, 2)), np.array([1, 2, 1, 2])


@pytest.mark.parametrize("by_distance", [False, True])
@pytest.mark.parametrize(("order", "k"), [(1, 1), (1, 6), (2, 2), (2, 15), (np.inf, 5)])
@pytest.mark.parametrize("data", [stripes, noise, lattice, piles, specks, few])
def test_every_pixel_is_what_asking_there_gives(data, order, k, by_distance):
    x, labels = data(np.random.default_rng(k))
    assert_exact(Neighbours(x, labels.astype(int), order), XS, YS, k, by_distance)


@pytest.mark.parametrize("by_distance", [False, True])
@pytest.mark.parametrize("order", [1, 2, np.inf])
@pytest.mark.parametrize(
    ("scale", "shift"),
    [((1e-9, 1e-9), 0), ((1e9, 1e9), 0), ((1, 1), 1e9), ((1e-6, 1e-6), 1e9), ((1e-3, 1e3), 0)],
)
def test_extreme_coordinates(scale, shift, order, by_distance):
    x, labels = stripes(np.random.default_rng(0))
    neighbours = Neighbours(x * scale + shift, labels, order)
    assert_exact(neighbours, XS * scale[0] + shift, YS * scale[1] + shift, 4, by_distance)


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (1, 70), (129, 1), (64, 64), (0, 5)])
def test_any_size(columns, rows):
    neighbours = Neighbours(*noise(np.random.default_rng(0)))
    assert_exact(neighbours, np.linspace(0, 1, columns), np.linspace(0, 1, rows), 3, False)


def test_a_single_point_colours_everything():
    assert (final_map(Neighbours(np.zeros((1, 2)), np.array([7])), XS, YS, 5) == 7).all()


@pytest.mark.parametrize("k", [1, 2, 3, 6])
def test_two_classes_on_one_spot_give_the_same_map_in_any_row_order(k):
    x = np.array([[0.5, 0.5]] * 6 + [[0.1, 0.2], [0.9, 0.7]])
    labels = np.array([0, 0, 0, 1, 1, 1, 1, 0])
    expected = final_map(Neighbours(x, labels), XS, YS, k)
    for seed in range(5):
        rows = np.random.default_rng(seed).permutation(len(x))
        assert_array_equal(final_map(Neighbours(x[rows], labels[rows]), XS, YS, k), expected)


@pytest.mark.parametrize("weighting", ["uniform", "distance"])
def test_matches_scikit_learn(weighting):
    x, labels = make_moons(500, noise=0.2, random_state=0)
    xs, ys = np.linspace(-2, 3, 210), np.linspace(-1.5, 2, 150)
    expected = KNeighborsClassifier(5, weights=weighting).fit(x, labels).predict(pixels(xs, ys))
    image = final_map(Neighbours(x, labels), xs, ys, 5, weighting == "distance", 2)
    assert_array_equal(image.ravel(), expected)


def pictures_of_moons(count, k):
    neighbours = Neighbours(*make_moons(count, noise=0.2, random_state=0))
    xs, ys = np.linspace(-2, 3, 620), np.linspace(-1.5, 2, 560)
    return list(filter(None, neighbour_map(neighbours, xs, ys, k, False, 2)))


def test_quick_work_shows_only_the_exact_picture():
    assert [exact for _, exact in pictures_of_moons(200, 5)] == [True]


def test_slow_work_shows_fair_likenesses_first():
    *previews, (final, _) = pictures_of_moons(5000, 101)
    assert previews
    for image, exact in previews:
        assert not exact
        assert 0.9 < np.mean(image == final) < 1


@pytest.mark.parametrize("by_distance", [False, True])
@pytest.mark.parametrize("zoom", [5, 300])
def test_data_seen_from_afar(zoom, by_distance):
    neighbours = Neighbours(*noise(np.random.default_rng(0)))
    assert_exact(neighbours, zoom * (XS - 0.3), zoom * (YS - 0.3), 3, by_distance)


def test_thousands_tied_for_the_last_place():
    random = np.random.default_rng(0)
    on_a_line = np.column_stack([random.random(5000), np.zeros(5000)])
    neighbours = Neighbours(on_a_line, random.integers(3, size=5000), np.inf)
    assert_exact(neighbours, np.linspace(0, 1, 9), np.linspace(0, 2, 9), 3, False)
