"""What the pictures draw and say, against the formulas written out again."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from explorer.data.dataset import Role
from explorer.engine.pictures.cost_surface import CostSurface, Optimum
from explorer.engine.pictures.figures import Figures
from explorer.engine.pictures.learning_curve import LearningCurve
from explorer.engine.pictures.likelihood import Likelihood
from explorer.engine.pictures.margins import Margins
from explorer.engine.pictures.marks import WeightMarks
from explorer.engine.pictures.network import NetworkDiagram
from explorer.engine.pictures.predicted import Predicted
from explorer.engine.pictures.probe import Neighbourhood, Probe
from explorer.engine.pictures.tuning import Tuning
from explorer.engine.pictures.votes import Votes
from explorer.engine.pictures.weight_path import WeightPath
from explorer.engine.viewport import Box, Viewport
from explorer.scene.view import Overlay
from tests.frames import finished_frame
from tests.scenes import drawn, named

VIEWPORT = Viewport(Box(-3.1, 3.3, -2.9, 3.2), 40, 30)
LOSSES = {
    "square": lambda z, t: (z - (2 * t - 1)) ** 2 / 2,
    "sigmoid-square": lambda z, t: (1 / (1 + np.exp(-z)) - t) ** 2 / 2,
    "cross-entropy": lambda z, t: t * np.log1p(np.exp(-z)) + (1 - t) * np.log1p(np.exp(z)),
    "hinge": lambda z, t: np.maximum(0, 1 - (2 * t - 1) * z),
    "zero-one": lambda z, t: ((z >= 0) != t).astype(float),
}
X = np.array([[0, 0], [1, 0.3], [-0.7, 1.1], [0.4, -1.3], [-1.2, -0.6]])
T = np.array([1, 0, 1, 0, 1])


def drawing_of(scene, picture):
    return finished_frame(scene, [picture]).get(type(picture))


def words(drawing):
    return "".join(phrase.text for phrase in drawing.caption)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("bias", [0.0, 0.7])
@pytest.mark.parametrize("t", [T, 1 - T])
def test_the_surface_is_the_objective_even_with_a_point_at_the_origin(loss, bias, t):
    scene = drawn("linear-classifier", X, t, loss=loss, l1=0.1, l2=0.3, steps=1)
    surface = drawing_of(scene, CostSurface(VIEWPORT, bias))
    rows, columns = surface.payload.shape
    w = Viewport(surface.named("surface")[0].box, columns, rows).centres()
    cost = LOSSES[loss](w @ X.T + bias, t).mean(axis=1)
    penalty = 0.1 * np.abs(w).sum(axis=1) + 0.15 * (w**2).sum(axis=1)
    assert surface.payload.ravel() == pytest.approx(cost + penalty)


@pytest.mark.parametrize(
    ("settings", "shift", "height"),
    [
        ({"loss": "square"}, 0, lambda m: (1 - m) ** 2),
        ({"loss": "square", "targets": "zero-one"}, 0.5, lambda m: 8 * (m - 0.5) ** 2 / 2),
        ({"loss": "hinge"}, 0, lambda m: np.maximum(0, 1 - m)),
        ({"loss": "cross-entropy"}, 0, lambda m: np.log2(1 + np.exp(-m))),
    ],
)
def test_points_ride_on_the_active_loss(settings, shift, height):
    scene = drawn("linear-classifier", X, T, steps=1, **settings).with_start([0.2, 1, -0.5])
    margins = (2 * T - 1) * (X @ [1, -0.5] + 0.2 - shift)
    (riders,) = drawing_of(scene, Margins()).named("riders")
    assert riders.xy == pytest.approx(np.column_stack([margins, height(margins)]))


def test_the_normal_stands_on_the_boundary_at_a_half_in_the_datas_units():
    settings = {"loss": "square", "targets": "zero-one", "standardize": True, "steps": 1}
    scene = drawn("linear-classifier", X, T, **settings).with_start([0.2, 1, -0.5])
    (arrow,) = drawing_of(scene, WeightMarks(VIEWPORT)).named("normal")
    tail, head = (np.array([arrow.tail, arrow.head]) - X.mean(0)) / X.std(0) @ [1, -0.5] + 0.2
    assert tail == pytest.approx(0.5)
    assert head > tail


@pytest.mark.parametrize("l1", [0, 0.4])
def test_the_step_of_sgd_is_one_ray_of_the_fan(l1):
    scene = drawn("linear-regression", X[:, :1], X[:, 1], optimizer="sgd", l1=l1, l2=0.2, steps=5)
    drawing = drawing_of(scene, WeightPath(VIEWPORT, None))
    tips = drawing.named("fan")[0].paths[:, 1]
    assert np.abs(tips - drawing.named("step")[0].head).sum(axis=1).min() < 1e-12


def test_samples_of_rays_and_bars_say_so():
    fan = named("line", "linear-regression", size=200, optimizer="sgd", steps=2)
    assert "60 of 200" in words(drawing_of(fan, WeightPath(VIEWPORT, None)))
    votes = named("moons", "knn", size=600, k=250)
    assert "300 of the nearest 400" in words(drawing_of(votes, Votes((0, 0))))


def test_the_optimum_says_when_it_is_projected_or_not_the_only_one():
    line = drawn("linear-regression", X[:, :1], X[:, 1], steps=1)
    mark = drawing_of(line, Optimum())
    assert mark.named("optimum")[0].xy[0] == pytest.approx(np.polyfit(*X.T, 1))
    assert words(mark).split() == ["+", "optimum"]
    assert "projected" in words(drawing_of(line.with_setting("degree", 2), Optimum()))
    lone = drawn("linear-regression", [[1.0]], [2.0], steps=1)
    assert "one of many" in words(drawing_of(lone, Optimum()))


def test_a_weighted_mean_is_called_one():
    scene = drawn("knn-regression", [[0.0], [3.0]], [0.0, 3.0], k=2, weights="distance")
    (reading,) = drawing_of(scene, Probe((1.0, 0.0))).named("reading")
    assert reading.text == "weighted mean of 2: y = 1"


def test_the_neighbourhood_is_a_band_along_a_column_that_standardizing_ignores():
    scene = drawn("knn", [[0, 1], [1, 1], [4, 1]], [0, 1, 0], k=2, standardize=True)
    (edge,) = drawing_of(scene, Neighbourhood((0.25, 3.0))).named("neighbourhood")[0].paths
    assert (edge[:, 0].min(), edge[:, 0].max()) == pytest.approx((-0.5, 1))
    assert edge[:, 1].min() < 1 < edge[:, 1].max()


def test_units_have_no_maps_where_the_data_view_plots_the_target():
    scene = drawn("network-regression", X, X[:, 0], steps=1)
    assert not drawing_of(scene, NetworkDiagram(300, 200, VIEWPORT.box)).named("unit")


def test_the_likelihood_is_the_product_of_the_densities_that_the_data_view_draws():
    scene = named("sine", "linear-regression", optimizer="gd").with_start([0.3, -0.4])
    residuals = scene.data.t - (0.3 - 0.4 * scene.data.x[:, 0])
    drawing = drawing_of(scene, Likelihood())
    away, height = drawing.named("now")[0].xy[0]
    assert height == pytest.approx(norm.logpdf(residuals, 0, np.mean(residuals**2) ** 0.5).sum())
    (path,) = drawing.named("likelihood")[0].paths
    assert np.interp(away, *path.T) == pytest.approx(height, rel=1e-2)


def test_an_exact_direct_fit_has_no_path_and_no_digits_of_rounding():
    scene = drawn("linear-regression", X[:, :1], X[:, 1] + 0.1, optimizer="direct", degree=4)
    frame = finished_frame(scene, [Figures(), WeightPath(VIEWPORT, None)])
    assert frame.get(Figures).phrases[1].text == "≈ 0"
    assert not frame.get(WeightPath).named("step")
    assert len(frame.get(WeightPath).named("path")[0].paths[0]) == 1


def test_predictions_of_a_direct_fit_are_in_view_however_poor():
    scene = drawn("linear-regression", X[:, :1], X[:, 1] + 50, optimizer="direct", bias=False)
    drawing = drawing_of(scene, Predicted())
    assert drawing.chart.box.holds(drawing.named("points")[0].xy).all()


def test_tuning_matches_polyfit():
    scene = named("sine", "linear-regression", optimizer="direct", size=40, split="50/50/0")
    x, t = scene.data.x[:, 0], scene.data.t
    train, validation = scene.data.rows(Role.TRAIN), scene.data.rows(Role.VALIDATION)
    for degree, *errors in drawing_of(scene, Tuning()).payload.trials[:7]:
        squares = (np.polyval(np.polyfit(x[train], t[train], degree), x) - t) ** 2
        assert errors == pytest.approx([squares[train].mean(), squares[validation].mean()])


def test_tuning_says_how_many_values_have_no_result():
    scene = named("sine", "linear-regression", optimizer="gd", learning_rate=0.9, steps=200)
    drawing = drawing_of(scene, Tuning())
    failed = sum(np.isnan(trial.train) for trial in drawing.payload.trials)
    assert failed > 1
    assert f"No result for {failed} values" in words(drawing)


def test_the_objective_is_on_the_learning_curve_from_a_start_at_zero():
    scene = replace(named("blobs", "linear-classifier", l2=0.1, start="zero", steps=9), step=0)
    assert "J + λR" in words(drawing_of(scene, LearningCurve()))


def test_ticks_by_examples_span_the_axis():
    scene = drawn("linear-classifier", X, T, steps=3)
    scene = scene.viewed(overlays=frozenset({Overlay.BY_EXAMPLES}))
    assert drawing_of(scene, LearningCurve()).chart.across_ticks[-1][0] > 3 * len(X) - 2


def test_the_learning_curve_warns_of_a_pin_with_another_loss():
    scene = named("blobs", "linear-classifier", loss="hinge", steps=5).pinned()
    assert "differently" not in words(drawing_of(scene.with_setting("l2", 1), LearningCurve()))
    assert "differently" in words(drawing_of(scene.with_setting("loss", "square"), LearningCurve()))
