"""The views beyond the four, and the links between them."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from explorer.data.dataset import Role, Task
from explorer.engine.pictures.confusion import Confusion
from explorer.engine.pictures.figures import Figures
from explorer.engine.pictures.tuning import Tuning
from explorer.engine.result import result, run_to
from explorer.gui.views import LOWER_VIEWS, UPPER_VIEWS
from explorer.learn.models import MODELS
from explorer.scene.view import Overlay
from tests.gui.driver import pixels_of, rgb
from tests.scenes import drawn, named

SOURCES = {
    Task.CLASSIFY: ("moons", "iris"),
    Task.REGRESS: ("sine", "auto-mpg"),
    Task.PROJECT: ("clusters", "digits"),
}


def weights(window):
    return window.frame.resume.state.weights


def has_accent(view):
    return (pixels_of(view) == rgb("accent")).all(axis=2).any()


@pytest.mark.parametrize("many_inputs", [False, True])
@pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
def test_every_view_paints_for_every_model_that_it_applies_to(drive, model, many_inputs):
    scene = named(SOURCES[model.task][many_inputs], model.name, split="60/20/20")
    scene = scene.configured({"steps": 20} if "steps" in scene.settings.declared else {})
    overlays = frozenset(Overlay) - {Overlay.COLLAPSE}
    window = drive(scene.viewed(overlays=overlays), size=(1280, 720))
    assert (
        bool(window.shapes("regions") or window.shapes("boundary") or window.shapes("fit"))
        <= scene.is_flat
    )
    for kind in (*UPPER_VIEWS, *LOWER_VIEWS):
        if kind.applies(scene) and not window.frame.problem:
            view = window.tab(kind.key)
            window.move(view.box.centre, view)
            window.settle()
            assert view.drawings and pixels_of(view).std() > 5


def test_test_figures_stay_hidden_until_asked_for(drive):
    window = drive(named("overlap", split="60/20/20", steps=50))
    window.tab("confusion")
    window.settle()
    data, figures = window.scene.data, window.window.data_card.figures
    test_places = data.x[data.rows(Role.TEST)]
    assert "test" not in figures.text()
    assert not np.isin(window.shapes("mistakes")[0].xy, test_places).any()
    window.toggle(Overlay.TEST)
    window.settle()
    assert "test" in figures.text()
    said = weights(window)[0] + test_places @ weights(window)[1:] >= 0
    expected = confusion_matrix(data.labels[data.rows(Role.TEST)], said)
    assert window.lower.drawing(Confusion).payload.tolist() == expected.tolist()


def test_the_tuning_curve_for_k_is_right_and_a_click_adopts_a_value(drive):
    window = drive(named("overlap", "knn", split="50/50/0"))
    data, tuned = window.scene.data, window.lower.drawing(Tuning).payload
    train, held = data.rows(Role.TRAIN), data.rows(Role.VALIDATION)
    for k, *errors in tuned.trials:
        if k % 2:
            oracle = KNeighborsClassifier(k).fit(data.x[train], data.labels[train])
            assert errors == pytest.approx(
                [1 - oracle.score(data.x[r], data.labels[r]) for r in (train, held)]
            )
    assert window.shapes("rule of thumb", window.lower)[0].paths[0][0, 0] == pytest.approx(1)
    window.click(window.shapes("best", window.lower)[0].xy[0], window.lower)
    window.settle()
    least = min(trial.validation for trial in tuned.trials)
    assert window.frame.get(Figures).metrics[Role.VALIDATION] == pytest.approx(1 - least)


@pytest.mark.parametrize("key", ["degree", "l2"])
def test_a_tuning_curve_shows_what_adopting_each_value_gives(drive, key):
    window = drive(named("sine", optimizer="direct", degree=6, split="50/50/0"))
    if key == "l2":
        window.toggle(Overlay.TUNE_PENALTY)
        window.settle()
    for value, _, validation in window.lower.drawing(Tuning).payload.trials[::3]:
        adopted = result(run_to(window.scene.with_setting(key, value)))
        assert validation == pytest.approx(adopted["validation"]["mse"])


@pytest.mark.parametrize("view", ["margins", "confusion", "cost", "slice", "globe"])
def test_hovering_a_point_lights_it_in_the_other_views(drive, view):
    window = drive(named("blobs", steps=3))
    other = window.tab(view)
    window.settle()
    before = pixels_of(other)
    window.move(window.scene.data.x[4])
    window.settle()
    assert window.session.lit.tolist() == [4]
    assert not np.array_equal(before, pixels_of(other))


def test_hovering_a_wall_in_weight_space_lights_its_point(drive):
    window = drive(named("not-gate", "perceptron"))
    window.tab("slice")
    window.settle()
    assert not has_accent(window.data)
    window.move(window.shapes("walls", window.upper)[0].paths[0].T @ [0.3, 0.7], window.upper)
    window.settle()
    assert window.scene.data.x[window.session.lit].tolist() == [[1]]
    assert has_accent(window.data)


@pytest.mark.parametrize("optimizer", ["gd", "direct"])
def test_the_line_is_dragged_by_hand_and_play_starts_from_there(drive, optimizer):
    window = drive(named("line", optimizer=optimizer))
    slope, middle = weights(window)[1], window.scene.data.x.mean()
    window.tool("line")
    window.drag([middle, 0.5], [middle, -1.5])
    window.settle()
    assert window.step == 0
    assert weights(window) == pytest.approx([-1.5 - slope * middle, slope])
    window.window.player.set_speed(1e4)
    window.keys("Space")
    window.settle()
    assert window.shapes("path", window.upper)[0].paths[0][0, 1] == pytest.approx(
        -1.5 - slope * middle
    )
    assert weights(window)[1] == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize("view", ["cost", "slice", "globe"])
def test_dragging_the_weights_moves_the_boundary(drive, view):
    window = drive(named("blobs", steps=50))
    window.tab(view)
    window.settle()
    knob = window.shapes("now", window.upper)[0].xy[0]
    goal = knob - 30 * window.upper.viewport.pixel
    window.drag(knob, goal, window.upper)
    window.settle()
    assert window.shapes("now", window.upper)[0].xy[0] == pytest.approx(goal)
    boundary = np.vstack(window.shapes("boundary")[0].paths)
    assert boundary @ window.scene.start[1:] + window.scene.start[0] == pytest.approx(0, abs=1e-6)


def test_dragging_elsewhere_turns_the_globe_and_edits_nothing(drive):
    window = drive(named("blobs", steps=50))
    window.tab("globe")
    window.settle()
    knob = window.shapes("now", window.upper)[0].xy[0]
    window.drag([-0.5, -0.6], [-0.8, -0.6], window.upper)
    window.settle()
    assert window.shapes("now", window.upper)[0].xy[0, 0] < knob[0] - 0.1
    assert window.session.undo_stack.count() == 0


def test_lp_rings_the_points_that_conflict(drive):
    window = drive(
        drawn(
            "linear-classifier",
            [[0, 0], [1, 1], [0, 1], [1, 0], [5, 0.2]],
            [0, 0, 1, 1, 1],
            optimizer="lp",
        )
    )
    assert "Infeasible" in window.status
    ringed = window.shapes("singled out")[0].xy.tolist()
    assert len(ringed) == 4 and [0, 0] in ringed and [0, 1] in ringed


def test_the_fan_of_single_steps_averages_to_the_full_step(drive):
    window = drive(named("line", optimizer="sgd", steps=3))
    fan, mean = (
        window.shapes("fan", window.upper)[0].paths,
        window.shapes("mean step", window.upper)[0],
    )
    assert fan[:, 1].mean(axis=0) == pytest.approx(mean.head)
    assert np.abs(fan[:, 1] - window.shapes("step", window.upper)[0].head).sum(axis=1).min() < 1e-12


def test_softmax_shows_logits_and_probabilities_under_the_pointer(drive):
    window = drive(named("three-blobs", steps=10))
    window.move([0.5, 0.25])
    window.settle()
    z = weights(window).reshape(3, 3) @ [1, 0.5, 0.25]
    y = np.exp(z) / np.exp(z).sum()
    lines = window.shapes("reading")[0].text.replace("−", "-").splitlines()
    assert lines == [f"{name}:  z = {z[k]:.3g},  y = {y[k]:.0%}" for k, name in enumerate("ABC")]


def test_voronoi_walls_are_equally_far_from_two_points(drive):
    window = drive(named("blobs", "knn", k=1))
    window.toggle(Overlay.VORONOI)
    window.settle()
    middles = window.shapes("cells")[0].paths.mean(axis=1)
    middles = middles[window.data.box.holds(middles)]
    distances, _ = NearestNeighbors(n_neighbors=2).fit(window.scene.data.x).kneighbors(middles)
    assert len(middles) > 20 and distances[:, 0] == pytest.approx(distances[:, 1])


def test_the_likelihood_is_that_of_gaussian_noise(drive):
    window = drive(named("line", steps=2))
    window.tab("likelihood")
    window.settle()
    x, t = window.scene.data.x[:, 0], window.scene.data.t
    residuals = t - np.polyval(weights(window)[::-1], x)
    variance = np.mean(residuals**2)
    expected = np.sum(-0.5 * np.log(2 * np.pi * variance) - residuals**2 / (2 * variance))
    across, height = window.shapes("now", window.lower)[0].xy[0]
    assert height == pytest.approx(expected)
    assert np.interp(
        across, *window.shapes("likelihood", window.lower)[0].paths[0].T
    ) == pytest.approx(height, rel=1e-2)


def test_turning_the_line_trades_variance_for_error(drive):
    window = drive(named("tilted"))
    x = window.scene.data.x
    window.drag(window.shapes("grips")[0].xy[1], x.mean(axis=0) + np.array([0, 1.5]))
    window.settle()
    assert window.scene.view.angle == pytest.approx(90)
    assert window.shapes("now", window.upper)[0].xy[:, 1] == pytest.approx(x.var(axis=0))
    assert window.shapes("projections")[0].xy[:, 0] == pytest.approx(x[:, 0].mean())
    assert len(window.scene.data) == len(x)


def test_components_become_data_for_any_model(drive):
    window = drive(named("iris", "pca"))
    window.window.player.set_speed(np.inf)
    window.tap(window.window.recipe.use_as_data)
    window.settle()
    assert window.scene.data.feature_names == ("PC1", "PC2")
    assert window.scene.model == "softmax" and window.shapes("regions")


def test_a_dragged_centre_starts_kmeans_from_there(drive):
    window = drive(named("clusters", "kmeans"))
    centres = window.shapes("centres")[0].xy.copy()
    window.drag(centres[0], [2, 2])
    window.settle()
    centres[0] = [2, 2]
    assert window.step == 0 and window.shapes("centres")[0].xy == pytest.approx(centres)
    window.keys("Shift+R")
    window.settle()
    oracle = KMeans(3, init=centres, n_init=1, tol=0).fit(window.scene.data.x)
    assert window.shapes("centres")[0].xy == pytest.approx(oracle.cluster_centers_)


def test_the_printed_equation_reproduces_the_curve_even_for_years(drive):
    years = np.arange(1990.0, 2010)
    t = np.sin(years / 4)
    window = drive(drawn("linear-regression", years[:, None], t, optimizer="direct", degree=3))
    formula = window.frame.get(Figures).equation.removeprefix("y = ")
    for old, new in (("−", "-"), ("²", "**2"), ("³", "**3"), (" (", "*(")):
        formula = formula.replace(old, new)
    expected = np.polynomial.Polynomial.fit(years, t, 3)(years)
    assert eval(formula, {"x": years}) == pytest.approx(expected, abs=2e-3)


def test_an_infeasible_program_shows_no_classifier(drive):
    window = drive(named("xor-gate", optimizer="lp"))
    assert window.shapes("singled out") and not window.shapes("regions") + window.shapes("mistakes")
    assert not window.window.data_card.figures.text()
    assert not {"weights", "train"} & result(run_to(window.scene)).keys()


@pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
def test_every_view_comes_to_rest_when_there_is_no_result(drive, model):
    scene = named(SOURCES[model.task][0], model.name, size=12)
    window = drive(scene.configured({"steps": 3} if "steps" in scene.settings.declared else {}))
    for kind in (*UPPER_VIEWS, *LOWER_VIEWS):
        if kind.applies(scene):
            view = window.tab(kind.key)
            window.settle()
            window.keys("Ctrl+A")
            window.keys("Del")
            window.settle()
            assert window.frame.problem and not view.drawings
            window.keys("Ctrl+Z")
