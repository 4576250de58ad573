"""Learning rates, and what a run says about itself."""

from itertools import product

import numpy as np
import pytest

from explorer.engine.result import result, run_to
from tests.learn.fitting import built, fitted, plane
from tests.scenes import drawn, named

X, Y = plane()
UNITS = [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e9), (1e-9, 1)]


def line(t=Y, x=X, **settings):
    return drawn("linear-regression", x, t, **settings)


def objectives(end):
    return np.array([record.objective for record in end.run.history.records])


@pytest.mark.parametrize("l2", [0, 0.7])
def test_the_stability_limit_is_exact(l2):
    ones = np.column_stack([np.ones(30), X + 1])
    limit = 2 / np.linalg.eigvalsh(ones.T @ ones / 30 + np.diag([0, l2, l2]))[-1]
    assert built(line(x=X + 1, l2=l2)).stability_limit == pytest.approx(limit, rel=1e-12)
    below, above = (fitted(line(x=X + 1, l2=l2, learning_rate=f * limit)) for f in (0.995, 1.005))
    assert (below["status"], above["status"]) == ("converged", "diverged")
    assert "α" in above["message"] and ("λ" in above["message"]) == bool(l2)


def test_no_limit_is_marked_where_none_is_exact():
    others = [line(optimizer="sgd"), line(optimizer="momentum"), named("blobs")]
    assert [built(scene).stability_limit for scene in others] == [None] * 3


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("linear-regression", {"degree": 4}),
        ("linear-regression", {"l2": 100}),
        *(
            ("linear-classifier", {"loss": loss})
            for loss in ("square", "cross-entropy", "hinge", "sigmoid-square")
        ),
        ("softmax", {}),
        ("network", {}),
        ("network-regression", {}),
        ("network-regression", {"activation": "relu"}),
        ("network-regression", {"standardize": True}),
    ],
)
def test_the_automatic_rate_is_stable(name, settings, optimizer):
    outlying = np.vstack([X[:-1], [25, -10]])
    t = 300 * Y + 1000 if "regression" in name else (Y > 0.5).astype(int)
    for x, size in product([outlying, 40 * X + 100], [1, 4, "all"]):
        end = run_to(drawn(name, x, t, optimizer=optimizer, batch_size=size, steps=150, **settings))
        costs = objectives(end)
        assert end.run.status != "diverged"
        assert costs.max() < 4 * costs[0] + 1 and costs.min() < costs[0]


@pytest.mark.parametrize("start", ["zero", "random"])
@pytest.mark.parametrize(("scale", "origin"), UNITS)
def test_converged_and_diverged_mean_the_same_in_any_units(scale, origin, start):
    best = np.linalg.lstsq(np.column_stack([np.ones(30), X]), Y)[0][1:]
    printed = fitted(line(Y * scale + origin, start=start))
    assert printed["status"] == "converged"
    assert np.array(printed["weights"]) / scale == pytest.approx(best, rel=1e-4)
    printed = fitted(line(Y * scale + origin, start=start, learning_rate=2.5))
    assert printed["status"] == "diverged" and printed["steps"] < 40


@pytest.mark.parametrize("name", ["linear-regression", "network-regression"])
@pytest.mark.parametrize("x", [X * 1e-9, X + 1e9], ids=["tiny", "far"])
def test_small_steps_are_not_convergence(name, x):
    assert fitted(drawn(name, x, Y, steps=1500))["status"] == "step-limit"


def test_a_round_bowl_takes_one_step():
    scene = line(x=X[:, :1], standardize=True, learning_rate=1)
    assert (fitted(scene)["status"], fitted(scene)["steps"]) == ("converged", 1)


@pytest.mark.parametrize("rate", [1e3, 1e100, 1e300])
def test_a_diverged_run_keeps_its_last_finite_step(rate):
    printed = fitted(line(learning_rate=rate))
    assert printed["status"] == "diverged" and "after 0" not in printed["message"]
    errors = X @ printed["weights"] + printed["bias"] - Y
    assert printed["cost"] == pytest.approx(np.mean(errors**2) / 2)


@pytest.mark.parametrize(
    ("optimizer", "decay", "diverges"),
    [
        ("gd", 0, False),
        ("gd", 1.9, False),
        ("gd", 2.1, True),
        ("momentum", 3, False),
        ("momentum", 4, True),
    ],
)
def test_cross_entropy_diverges_only_by_weight_decay(optimizer, decay, diverges):
    scene = named("overlap", optimizer=optimizer, learning_rate=1e5, l2=decay / 1e5, steps=300)
    printed = fitted(scene)
    assert (printed["status"] == "diverged") == diverges == ("λ" in printed["message"])


@pytest.mark.parametrize(
    ("share", "word"),
    [(1e-4, "Crawling"), (0.05, "Converging"), (0.98, "Oscillating"), (1.05, "Diverging")],
)
def test_a_run_says_what_it_is_doing(share, word):
    end = run_to(line(learning_rate=share * built(line()).stability_limit, steps=25))
    assert end.model.trend(end.state, end.run.history.records).startswith(word)
    assert result(end)["message"].startswith(f"Stopped at the limit of 25 steps. {word}")


def test_sgd_hovers_unless_every_point_is_fitted():
    assert fitted(line(X @ [1, 2], optimizer="sgd"))["status"] == "converged"
    assert "Hovering" in fitted(line(optimizer="sgd", steps=1000))["message"]


@pytest.mark.parametrize(
    ("source", "settings", "grows"),
    [
        ("blobs", {}, True),
        ("iris", {}, True),
        ("iris", {"optimizer": "newton"}, True),
        ("blobs", {"l2": 0.01}, False),
        ("blobs", {"loss": "hinge"}, False),
        ("overlap", {}, False),
    ],
)
def test_weights_grow_for_ever_only_without_an_optimum(source, settings, grows):
    printed = fitted(named(source, steps=50, **settings))
    assert ("grow for ever" in printed["message"]) == grows
    assert printed.get("separable", False) == (source == "blobs")


def test_zero_one_stalls_and_the_perceptron_knows_when_it_cannot_finish():
    assert fitted(named("blobs", loss="zero-one"))["status"] == "stalled"
    assert fitted(named("xor-gate", "perceptron", steps=50))["status"] == "infeasible"
    assert fitted(named("and-gate", "perceptron", steps=1, start="zero"))["status"] == "step-limit"


def test_sgd_leaves_a_bad_minimum_that_descent_stops_in():
    x, t = np.array([[-1.5, -1, -0.5, 0.5, 1, 1.5, 8]]).T, [0, 0, 0, 1, 1, 1, 0]
    settings = {"loss": "sigmoid-square", "l2": 0.003, "learning_rate": 1, "start": "zero"}
    scene = drawn("linear-classifier", x, t, **settings)
    end = run_to(scene)
    printed = result(end)
    assert [*printed["weights"], printed["bias"]] == pytest.approx([-0.022, -0.261], abs=5e-4)
    assert printed["train"]["accuracy"] == 4 / 7 and "may not be the best" in printed["message"]
    noisy = scene.configured({"optimizer": "sgd", "steps": 2000})
    for seed in range(3):
        escaped = fitted(noisy.with_seed(seed).with_start(end.state.weights))
        assert escaped["train"]["accuracy"] == 6 / 7
