import numpy as np
import pytest

from explorer.learn.losses import LOSSES
from explorer.learn.model import State
from tests.learn.fitting import built, fitted, plane
from tests.scenes import drawn

X, Y = plane(20)
TWO, THREE = (Y > 0.5).astype(int), np.digitize(Y, [-0.5, 1.5])
CURVED = [
    ("linear-regression", Y, {"degree": 3}),
    ("linear-classifier", TWO, {"degree": 2, "bias": False}),
    ("linear-classifier", TWO, {"loss": "square", "targets": "zero-one"}),
    ("softmax", THREE, {"penalize_bias": True}),
]
OTHERS = [
    ("linear-classifier", TWO, {"loss": "hinge"}),
    ("linear-classifier", TWO, {"loss": "sigmoid-square"}),
    ("network", TWO, {"activation": "relu"}),
    ("network", THREE, {"activation": "sigmoid"}),
    ("network-regression", 50 * Y, {"standardize": True, "hidden": "3,3,2"}),
]


def differences(function, weights):
    nudges = 1e-6 * np.eye(len(weights))
    return np.array([function(weights + h) - function(weights - h) for h in nudges]) / 2e-6


@pytest.mark.parametrize(("name", "t", "settings"), CURVED + OTHERS)
def test_gradients_match_finite_differences(name, t, settings):
    model = built(drawn(name, X, t, l2=0.3, l1=0.1, **settings))
    weights = np.random.default_rng(1).normal(size=len(model.is_bias))
    expected = differences(
        lambda w: model.cost(State(w), 0) + model.penalty_paid(State(w)), weights
    )
    assert model.full_gradient(weights) == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize(("name", "t", "settings"), CURVED)
def test_newton_uses_the_hessian_of_finite_differences(name, t, settings):
    model = built(drawn(name, X, t, l2=0.3, optimizer="newton", **settings))
    weights = np.random.default_rng(1).normal(size=len(model.is_bias))
    hessian, after = differences(model.full_gradient, weights), model.step(State(weights), 1)
    assert after.move.hessian == pytest.approx(hessian, abs=1e-7)
    direction = np.linalg.solve(hessian, model.full_gradient(weights))
    assert after.weights == pytest.approx(weights - after.move.rate * direction, abs=1e-6)


@pytest.mark.parametrize("name", ["square", "cross-entropy", "sigmoid-square"])
def test_sharpest_bounds_the_curvature_closely(name):
    loss, z = LOSSES[name], np.linspace(-8, 8, 4001)
    sharpest = np.abs(np.gradient(loss.slope(z, np.ones_like(z)), z)).max()
    assert 0.98 * loss.sharpest <= sharpest <= loss.sharpest * (1 + 1e-9)


def test_cross_entropy_is_exact_at_extreme_scores():
    values = LOSSES["cross-entropy"].value(np.array([-1000.0, 50.0]), np.ones(2))
    assert values == pytest.approx([1000, np.exp(-50)], rel=1e-12, abs=0)


# One point, x = 2 and t = 4, without a bias: J = ½(2w − 4)², so g = 4w − 8.
@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [0.8, 1.28]),
        ({"optimizer": "sgd"}, [0.8, 1.28]),
        ({"l2": 1}, [0.8, 0.9 * 0.8 + 0.48]),
        ({"l1": 2}, [0.8 - 0.2, 0.6 + 0.56 - 0.2]),
        ({"l1": 9}, [0, 0]),
        ({"optimizer": "momentum"}, [0.8, 0.8 + 0.48 + 0.9 * 0.8]),
        # g = −8 then −7.6, so m = −1.48 and v = 0.121696 before their corrections.
        ({"optimizer": "adam"}, [0.1, 0.1 + 0.1 * (1.48 / 0.19) / (0.121696 / 0.001999) ** 0.5]),
    ],
)
def test_two_steps_by_hand(settings, expected):
    scene = drawn("linear-regression", [[2]], [4], bias=False, start="zero", learning_rate=0.1)
    for steps, weight in enumerate(expected, 1):
        printed = fitted(scene.configured({**settings, "steps": steps}))
        assert printed["weights"] == pytest.approx([weight], rel=1e-8, abs=0)


def test_sgd_steps_on_distinct_points_whatever_order_steps_are_asked_in():
    model = built(drawn("linear-regression", X, Y, optimizer="sgd", batch_size=5, start="zero"))
    moves = {number: model.step(model.start(), number) for number in range(1, 251)}
    for number in (250, 101, 100, 7):
        after = model.step(model.start(), number)
        rows = after.move.rows
        assert rows.tolist() == moves[number].move.rows.tolist() and len(set(rows)) == 5
        assert after.weights[1:] == pytest.approx(model.rate * Y[rows] @ X[rows] / 5)


def test_the_perceptron_matches_the_textbook_loop():
    labels = (X @ [1, -1] > 0.2).astype(int)
    scene = drawn("perceptron", X, labels, start="zero")
    w, b, updates = np.zeros(2), 0.0, 0
    for row in np.tile(built(scene).order, 300):
        sign = 2 * labels[row] - 1
        if sign * (w @ X[row] + b) <= 0:
            w, b, updates = w + sign * X[row], b + sign, updates + 1
    printed = fitted(scene)
    assert (printed["status"], printed["steps"], printed["bias"]) == ("converged", updates, b)
    assert printed["weights"] == pytest.approx(w)


@pytest.mark.parametrize("number", [-1e9, np.inf, np.nan])
def test_damaged_memory_is_not_adopted(number):
    adam = built(drawn("linear-classifier", X, TWO, optimizer="adam"))
    damaged = State(np.ones(3), (np.ones(3), np.ones(3), np.array([number])))
    assert adam.adopt(damaged).memory[2].tolist() == [0]
    perceptron = built(drawn("perceptron", X, TWO))
    adopted = perceptron.adopt(State(np.ones(3), (np.array([number]),)))
    assert np.isfinite(perceptron.step(adopted, 1).weights).all()
