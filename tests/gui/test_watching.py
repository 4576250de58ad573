"""Descent, k-NN, the perceptron and PCA: their numbers against an oracle, and their pixels."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from explorer.engine.pictures.cost_surface import CostSurface
from explorer.engine.pictures.figures import Figures
from explorer.engine.shapes import LEVELS
from explorer.scene.view import Overlay
from tests.gui.driver import pixels_of, rgb
from tests.scenes import drawn, named


def weights(window):
    return window.frame.resume.state.weights


def is_near(colour, ink, tolerance=60):
    return np.abs(colour - rgb(ink)).max() <= tolerance


def test_the_regression_line_follows_a_click_to_the_least_squares_fit(drive):
    window = drive(named("line"))
    window.click([-2, 2])
    window.settle()
    oracle = LinearRegression().fit(window.scene.data.x, window.scene.data.t)
    assert weights(window) == pytest.approx([oracle.intercept_, *oracle.coef_], abs=1e-5)
    assert is_near(window.colour_at([3.2, oracle.predict([[3.2]])[0]]), "ink")
    assert "Converged" in window.status
    path = window.shapes("path", window.upper)[0].paths[0]
    assert path[-1] == pytest.approx([oracle.coef_[0], oracle.intercept_], abs=1e-5)
    assert window.shapes("optimum", window.upper)[0].xy[0] == pytest.approx(path[-1], abs=1e-5)


def test_logistic_shading_is_the_probability(drive):
    window = drive(named("overlap", size=30))
    window.click([1.5, 0.5])
    window.toggle(Overlay.NORMAL)
    window.settle()
    data = window.scene.data
    oracle = LogisticRegression(C=np.inf, tol=1e-10).fit(data.x, data.labels)
    assert weights(window) == pytest.approx([*oracle.intercept_, *oracle.coef_[0]], abs=1e-3)
    places = window.data.viewport._replace(columns=9, rows=9).centres()
    clear = np.array([window.data.viewport.pixels_between(data.x, p).min() > 16 for p in places])
    chances = oracle.predict_proba(places)
    for place, chance in zip(places[clear], chances[clear], strict=True):
        if chance.max() > 0.55:
            hue = rgb(f"class{chance.argmax()}") - rgb("card")
            expected = rgb("card") + 0.33 * (2 * chance.max() - 1) * hue
            assert window.colour_at(place) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("loss", ["cross-entropy", "square", "hinge", "zero-one"])
def test_the_cost_surface_is_the_objective_at_the_final_bias(drive, loss):
    window = drive(named("overlap", size=30, loss=loss, l2=0.1, steps=200))
    data, surface = window.scene.data, window.upper.drawing(CostSurface)
    heights, box = surface.payload, surface.named("surface")[0].box
    grid = window.upper.viewport._replace(box=box, rows=len(heights), columns=heights.shape[1])
    w = grid.centres()[::97]
    m = (2 * data.labels - 1) * (w @ data.x.T + weights(window)[0])
    losses = {
        "cross-entropy": np.logaddexp(0, -m),
        "square": 0.5 * (1 - m) ** 2,
        "hinge": np.maximum(0, 1 - m),
        "zero-one": m <= 0,
    }
    assert heights.ravel()[::97] == pytest.approx(losses[loss].mean(1) + 0.05 * (w**2).sum(1))


def test_the_ringed_batch_is_the_one_that_made_the_step(drive):
    window = drive(named("overlap", optimizer="sgd", batch_size=3, learning_rate=0.5))
    window.keys("R")
    window.settle()
    before = weights(window)
    window.keys(".")
    window.settle()
    data, ringed = window.scene.data, window.shapes("batch")[0].xy
    t = [data.labels[(data.x == place).all(axis=1)][0] for place in ringed]
    design = np.column_stack([np.ones(3), ringed])
    y = 1 / (1 + np.exp(-design @ before))
    assert weights(window) == pytest.approx(before - 0.5 * (y - t) @ design / 3)
    ring_radius = window.shapes("batch")[0].size / 2 * window.data.viewport.pixel
    assert is_near(window.colour_at(ringed[0] + ring_radius * [1, 0]), "ink", 110)
    assert len(window.shapes("ink curve", window.lower)[0].paths[0]) == 2


@pytest.mark.parametrize("distance, metric", [("l2", "euclidean"), ("l1", "manhattan")])
def test_the_knn_map_is_exact_after_a_click_a_drag_a_zoom_and_a_new_k(drive, distance, metric):
    window = drive(named("moons", "knn", size=40, distance=distance))
    gestures = [
        lambda: window.click([0.3, 0.2]),
        lambda: (window.tool("move"), window.drag([0.3, 0.2], [1.5, -1])),
        lambda: window.wheel([1, 0], 3),
        lambda: window.set("k", 3),
    ]
    for gesture in gestures:
        gesture()
        window.settle()
        data, viewport = window.scene.data, window.data.viewport
        oracle = KNeighborsClassifier(
            window.scene.chosen.get("k", 5), metric=metric, algorithm="brute"
        )
        expected = oracle.fit(data.x, data.labels).predict(viewport.centres())
        expected = expected.reshape(viewport.rows, viewport.columns)
        assert np.array_equal(window.shapes("regions")[0].codes // LEVELS, expected)
    area = window.data.area.toRect()
    painted = pixels_of(window.data)[area.top() : area.bottom() + 1, area.left() : area.right() + 1]
    tints = [(rgb("card") + 0.33 * 150 / 255 * (rgb(f"class{c}") - rgb("card"))) for c in (0, 1)]
    is_tint = [np.abs(painted[::-1] - tint).max(axis=2) < 1 for tint in tints]
    assert np.mean(is_tint[0] | is_tint[1]) > 0.85
    assert not (is_tint[0] & (expected == 1)).any()
    assert not (is_tint[1] & (expected == 0)).any()


def test_hovering_shows_the_neighbours_and_their_vote(drive):
    window = drive(drawn("knn", [[0, 0], [1, 0], [0, 1.5], [3, 3]], [0, 1, 1, 0], k=3))
    window.move([0.2, 0.1])
    window.settle()
    assert window.shapes("neighbours")[0].xy.tolist() == [[0, 0], [1, 0], [0, 1.5]]
    assert window.shapes("reading")[0].text == "B 2, A 1 → B"


@pytest.mark.parametrize("distance, order", [("l1", 1), ("l2", 2), ("linf", np.inf)])
def test_the_neighbourhood_has_its_true_shape(drive, distance, order):
    window = drive(named("moons", "knn", distance=distance, stretch=7, standardize=True))
    window.move([2, 0.3])
    window.settle()
    x = window.scene.data.x
    reach = np.sort(np.linalg.norm((x - [2, 0.3]) / x.std(axis=0), order, axis=1))[4]
    outline = window.shapes("neighbourhood")[0].paths[0]
    assert np.linalg.norm((outline - [2, 0.3]) / x.std(axis=0), order, axis=1) == pytest.approx(
        reach
    )


def green_share(window):
    return np.mean((pixels_of(window.upper) == rgb("feasible")).all(axis=2))


@pytest.mark.parametrize("view", ["slice", "globe"])
def test_the_feasible_region_shrinks_with_each_point_until_it_is_empty(drive, view):
    window = drive(
        drawn("perceptron", [[-2, -2], [-2, 1], [2, 2], [2, -1]], [0, 0, 1, 1], steps=300)
    )
    window.tab(view)
    window.settle()
    assert "Converged" in window.status
    assert window.upper.box.holds(window.shapes("now", window.upper)[0].xy).all()
    window.wheel(window.upper.box.centre, -0.01, window.upper)  # holds the camera still
    if view == "slice":
        window.slide(window.upper.cut, 0.6)
    window.settle()
    before = green_share(window)
    window.click([0.2, 1.5])
    window.settle()
    assert 0 < green_share(window) < before
    window.click([2, 0.5])
    window.settle()
    assert green_share(window) == 0
    assert "region is empty" in window.window.upper_card.caption.text()
    assert "no weights separate" in window.status


def test_the_perceptron_ends_inside_the_drawn_region(drive):
    window = drive(named("not-gate", "perceptron"))
    window.tab("slice")
    window.settle()
    b, w = weights(window)
    assert b > 0 > w + b
    polygon = window.shapes("feasible", window.upper)[0].polygons[0]
    assert (polygon[:, 1] >= -1e-9).all() and (polygon.sum(axis=1) <= 1e-9).all()
    assert is_near(window.colour_at(polygon.mean(axis=0), window.upper), "feasible", 0)
    assert window.shapes("now", window.upper)[0].xy[0].tolist() == [w, b]


def test_an_empty_slice_of_a_feasible_problem_says_so(drive):
    window = drive(named("and-gate", "perceptron"))
    window.tab("slice")
    window.settle()
    assert green_share(window) > 0
    window.slide(window.upper.cut, 0.9)
    window.settle()
    assert green_share(window) == 0
    assert "are separable, but this slice misses" in window.window.upper_card.caption.text()


def test_pca_follows_a_click(drive):
    window = drive(named("tilted", size=12))
    window.click(window.data.box.centre + np.array([-1, 1]))
    window.settle()
    x = window.scene.data.x
    oracle = PCA(1).fit(x)
    rebuilt = oracle.inverse_transform(oracle.transform(x))
    assert window.shapes("projections")[0].xy == pytest.approx(rebuilt)
    assert window.shapes("mean")[0].xy[0] == pytest.approx(x.mean(axis=0))
    assert window.shapes("residuals")[0].paths[-1] == pytest.approx(np.array([x[-1], rebuilt[-1]]))
    error = ((x - rebuilt) ** 2).sum(axis=1).mean()
    assert window.frame.get(Figures).metrics[0] == pytest.approx(error)
    assert f"{error:.4g}" in window.window.data_card.figures.text()
    assert is_near(window.colour_at(rebuilt[-1]), "ink")


def test_a_principal_axis_never_flips_while_a_point_is_dragged_round(drive):
    window = drive(drawn("pca", [[0, 0], [0.1, 0], [0, 0.1], [2, 0], [-2, -2], [2, 2]]))
    window.tool("erase")
    window.click([-2, -2])
    window.click([2, 2])
    window.tool("move")
    window.settle()
    previous = None
    window.press([2, 0])
    for angle in np.linspace(0, 2 * np.pi, 13):
        window.move([2 * np.cos(angle), 2 * np.sin(angle)], held=window.data._held)
        window.settle()
        arrow = window.shapes("axis")[0]
        direction = arrow.head - arrow.tail
        assert previous is None or direction @ previous > 0
        previous = direction


@pytest.mark.parametrize("names", [("-1", "1"), ("99", "100"), tuple("abcdefghij")])
def test_each_point_lies_on_its_own_colour_under_one_neighbour(drive, tmp_path, names):
    rows = [f"{np.cos(n)},{np.sin(n) + n / 9},{name}" for n, name in enumerate(names)]
    (tmp_path / "a.csv").write_text("\n".join(["x,y,label", *rows]))
    window = drive(named(str(tmp_path / "a.csv"), "knn", k=1))

    def check():
        window.move(window.data.box[::2] + window.data.viewport.pixel)
        window.settle()
        data, raster = window.scene.data, window.shapes("regions")[0]
        for place, label in zip(data.x, data.labels, strict=True):
            column, row = ((place - raster.box[::2]) / window.data.viewport.pixel).astype(int)
            assert raster.codes[row, column] // LEVELS == label
            assert window.class_at(place - window.data.viewport.pixel * [13, 0]) == label
            assert window.class_at(place) == label

    check()
    if len(names) > 2:
        window.tool("erase")
        window.click(window.scene.data.x[4])
        check()
        assert window.scene.data.labels.tolist() == [0, 1, 2, 3, 5, 6, 7, 8, 9]


def test_a_tied_spot_gives_the_same_map_in_any_row_order(drive):
    x, t = np.array([[0, 0]] * 6 + [[2, 1], [-1, 2]]), np.array([0, 0, 0, 1, 1, 1, 1, 0])
    maps = []
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(8)
        maps.append(drive(drawn("knn", x[order], t[order], k=4)).shapes("regions")[0].codes)
    assert np.array_equal(maps[0], maps[1]) and np.array_equal(maps[0], maps[2])
