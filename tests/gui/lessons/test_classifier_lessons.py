import math

import numpy as np
from pytest import approx
from scipy.special import expit

from explorer.data import edits
from explorer.data.dataset import Role
from explorer.engine.result import run_to
from tests.gui.lessons.student import fit


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def drag_into_the_green(s):
    with s.acting() as d:
        (region,) = d.shapes("feasible", d.upper)
        d.drag(d.shapes("now", d.upper)[0].xy[0], region.polygons[0].mean(axis=0), d.upper)
    assert not s.wrong()
    return region.polygons[0]


def test_weight_space(study):
    s = study("weight-space")
    s.answer("b > 0 and w + b < 0")
    assert s.now.model.signed.tolist() == [[1, 0], [-1, -1]]
    s.go_on()
    corners = drag_into_the_green(s)
    assert np.abs(corners).sum(axis=1).min() == approx(0, abs=1e-9)
    assert (s.now.model.signed @ [1, -2] > 0).all()
    s.go_on()
    s.answer("−1.5")
    assert s.weights[0] == -1.5 and not s.wrong()
    s.go_on()
    assert s.wrong() and len(drag_into_the_green(s)) == 3
    assert s.now.model.signed.tolist() == [[-1, 0, 0], [-1, 0, -1], [-1, -1, 0], [1, 1, 1]]
    assert s.driver.tab("globe").title == "Globe"
    s.go_on()


def test_perceptron(study):
    s = study("perceptron")
    data, start = s.scene.data, s.weights
    signed = with_ones(data.x) * (2 * data.labels - 1)[:, None]
    s.step_forward()
    (row,) = s.now.state.move.rows
    assert signed[row] @ start <= 0 and s.weights == approx(start + signed[row])
    assert signed[row] @ (s.weights - start) == approx(data.x[row] @ data.x[row] + 1)
    s.go_on()
    s.play()
    right = s.path @ signed.T > 0
    assert right[-1].all() and (right[:-1] & ~right[1:]).any()
    settled = s.weights
    s.go_on(s.now.step)
    s.answer("No")
    assert (s.weights == settled).all()
    assert run_to(s.scene.with_seed(1)).state.weights != approx(settled)
    s.go_on()
    s.driver.click((2, 1.2))
    s.driver.settle()
    assert not s.lessons.explained
    with s.acting() as d:
        d.click((-1.3, -1.3))
    assert s.status == "infeasible"
    s.go_on()


def test_xor_features(study):
    s = study("xor-features")
    s.answer("No")
    data = s.scene.data
    assert s.status == "infeasible"
    s.go_on(*(middle for label in (0, 1) for middle in data.x[data.labels == label].mean(axis=0)))
    for row in range(4):
        assert fit(s.scene.edited(edits.remove_points(data, [row])))["separable"]
    with s.acting() as d:
        d.click((0, 1))
    assert d.shapes("feasible", d.upper)
    s.go_on()
    s.set("degree", 2)
    assert not s.wrong()
    s.go_on()
    before = s.now.model.scores(s.now.state, data.x)
    assert s.wrong() == [3]
    s.answer("−2 x₁x₂")
    after = s.now.model.scores(s.now.state, data.x)
    assert not s.wrong() and (before[:3] == after[:3]).all() and "2 x₁·x₂" in s.figures.equation
    s.go_on(before[3], after[3])


def test_surrogate_losses(study):
    s = study("surrogate-losses")
    start = s.weights
    s.answer("Nothing")
    assert s.status == "stalled" and (s.weights == start).all()
    s.go_on(len(s.wrong()))
    s.answer("No")
    assert s.status == "infeasible"
    s.go_on()
    s.set("loss", "hinge")
    assert len(s.wrong()) == 2
    s.go_on(s.cost, 1 - s.training)
    s.answer("Sigmoid + square")
    for loss in ("hinge", "square", "cross-entropy", "sigmoid-square"):
        margins, heights = s.driver.shapes(loss, s.driver.lower)[0].paths[0].T
        is_bound = (heights >= (margins <= 0) - 1e-9).all()
        assert is_bound == (loss != "sigmoid-square")
    s.go_on()


def test_square_loss_for_classes(study):
    s = study("square-loss-for-classes")
    s.answer("z = 10, which is right")
    s.go_on(10, *s.now.model.loss.value(np.array([10.0, 0]), np.ones(2)))
    slope = s.weights[1]
    assert not s.wrong() and s.predict([[10.1]]) == 1
    with s.acting() as d:
        d.click((10.1, 0))
    assert s.weights[1] < slope
    s.go_on(s.step.goal.point_in.across.min, *s.scene.data.x[s.wrong(), 0])
    s.set("loss", "sigmoid-square")
    assert not s.wrong() and expit(s.weights @ [1, s.scene.data.x.max()]) == approx(1)
    s.go_on()
    s.answer("Almost nothing")
    assert s.weights == approx([0, -20], abs=0.01) and s.now.step == 200
    s.go_on(s.training)
    s.set("loss", "cross-entropy")
    assert not s.wrong() and s.path[0].tolist() == [0, -20]
    s.go_on()


def test_logistic_regression(study):
    s = study("logistic-regression")
    s.answer("0.5")
    s.go_on(expit(0), expit(2))
    data, start = s.scene.data, s.weights
    s.step_forward()
    (row,) = s.now.state.move.rows
    x = with_ones(data.x)[row]
    assert s.weights == approx(start - 0.5 * (expit(start @ x) - data.labels[row]) * x)
    s.go_on()
    s.play()
    assert np.linalg.norm(s.weights[1:]) > 2 * np.linalg.norm(start[1:])
    s.go_on(s.training)
    s.answer("Infinity")
    z = s.weights @ [1, s.scene.data.x.max()]
    assert 1 / (1 + math.exp(-z)) == 1 and s.cost == approx(z / 5, rel=1e-5)
    s.go_on(z)


def test_softmax(study):
    s = study("softmax")
    s.answer("(0, 1, 0)")
    data, targets = s.scene.data, s.now.model.targets
    assert (targets[data.labels == data.class_names.index("B")] == [0, 1, 0]).all()
    s.go_on()
    s.answer("(⅓, ⅓, ⅓)")
    assert not s.weights.any() and s.cost == approx(math.log(3))
    s.go_on(3, s.cost)
    s.play()
    assert s.path[1] == approx(
        -s.now.model.rate * ((1 / 3 - targets).T @ with_ones(data.x)).ravel() / 60
    )
    means = np.array([data.x[data.labels == label].mean(axis=0) for label in range(3)])
    assert (s.weights.reshape(3, 3)[:, 1:] @ means.T).argmax(axis=1).tolist() == [0, 1, 2]
    s.go_on(s.training)
    s.answer("650")
    data = s.scene.data
    s.go_on(len(s.weights), data.dimensions, len(data.class_names), s.validation)


def test_neural_network(study):
    s = study("neural-network")
    s.answer("Half")
    assert s.status == "converged"
    s.go_on(s.training)
    s.choose_model("network")
    assert s.driver.upper.title == "Network"
    s.go_on()
    angles = np.linspace(0, 2 * np.pi, 720)
    far = 10 * np.column_stack([np.cos(angles), np.sin(angles)])
    s.answer("No")
    assert s.predict(far).any()
    s.go_on(s.training)
    s.set("hidden", 3)
    assert not s.predict(far).any() and s.predict([[0, 0]]) == 1
    s.go_on(*s.scene.chosen["hidden"], s.training)


def test_classify_or_predict(study):
    s = study("classify-or-predict")
    s.set("degree", 2)
    s.go_on(s.at_first.metrics[Role.VALIDATION], s.validation, s.validation**0.5)
    s.play()
    data = s.scene.data
    assert (s.weights[1:] < 0).all()
    assert np.mean(np.abs(data.values[s.wrong()] - data.threshold) <= 3) > 0.5
    s.go_on(s.validation, 3)
    s.answer("23 and 46")
    classes = [data.labels[np.abs(data.values - mpg).argmin()] for mpg in (22, 23, 46)]
    assert classes == [0, 1, 1]
    s.go_on(22, 46)
    s.set("threshold", 35)
    data = s.scene.data
    below = np.mean(data.values[data.rows(Role.VALIDATION)] < 35)
    assert s.validation == approx(below, abs=0.02)
    s.go_on(s.validation, below)
