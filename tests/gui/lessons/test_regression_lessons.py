import numpy as np
from numpy.polynomial import polynomial
from pytest import approx

from explorer.data.dataset import Role
from explorer.data.generators import true_function
from explorer.engine.result import run_to
from tests.gui.lessons.student import fit


def drag_line_through(d, *places):
    """By one end and then the other, twice over, since each drag disturbs the other end."""
    for x, y in 2 * places:
        d.drag((x, y - 0.3), (x, y), moves=1)
        d.settle()


def least_squares(data):
    return polynomial.polyfit(data.x[:, 0], data.t, 1)


def test_fit_a_line(study):
    s = study("fit-a-line")
    s.answer("2")
    losses = 0.5 * (s.predict(s.scene.data.x) - s.scene.data.t) ** 2
    assert losses[1] == 2
    s.go_on(s.scene.data.t[1])
    s.answer("1")
    assert s.cost == 1
    s.go_on(*losses)
    with s.acting() as d:
        drag_line_through(d, (-2, -1), (2, 1.9))
    assert s.cost < s.step.goal.cost.max
    s.go_on(s.step.goal.cost.max)
    s.set("optimizer", "direct")
    assert s.weights == approx(least_squares(s.scene.data))
    s.go_on(*s.weights, s.cost)


def test_why_squared_error(study):
    s = study("why-squared-error")
    s.switch_on("Gaussian")
    assert s.training**0.5 > 2 * fit(s.scene)["train"]["mse"] ** 0.5
    s.go_on()
    (before,) = s.driver.shapes("now", s.driver.lower)
    with s.acting() as d:
        drag_line_through(d, (-2, -0.9), (2, 1.9))
    assert d.shapes("now", d.lower)[0].xy[0, 1] > before.xy[0, 1] and s.cost < s.at_first.cost
    s.go_on()
    s.answer("The least-squares line")
    curve = d.shapes("likelihood", d.lower)[0].paths[0]
    assert d.shapes("now", d.lower)[0].xy[0, 1] == approx(curve[:, 1].max())
    s.go_on(s.training**0.5)
    data = s.scene.data
    truth = true_function(data)
    far = np.flatnonzero(np.abs(data.t - truth(data.x[:, 0])) > 2)
    assert set(far) == set(np.argsort(data.x[:, 0])[-len(far) :])
    s.answer("Tilt toward them")
    s.go_on(len(far), least_squares(data)[1], truth(1) - truth(0))


def test_overfitting(study):
    s = study("overfitting")
    s.set("degree", 3)
    s.go_on(*s.at_first.metrics.values(), s.training, s.validation)
    cubic = np.abs(s.weights).max()
    s.answer("Training falls to 0, validation soars")
    assert s.training < 1e-15 and np.abs(s.weights).max() > 10 * cubic
    s.go_on(len(s.weights), len(s.scene.data.rows(Role.TRAIN)), s.validation)
    fits = [fit(s.scene, degree=degree) for degree in range(16)]
    assert (np.diff([each["train"]["mse"] for each in fits]) < 1e-12).all()
    best = int(np.argmin([each["validation"]["mse"] for each in fits]))
    with s.acting() as d:
        d.click((best, d.lower.box.centre[1]), d.lower)
    s.go_on(best)
    few = len(s.scene.data.rows(Role.TRAIN))
    s.answer("It follows the true function")
    x = np.linspace(-2.8, 2.8, 50)
    assert s.predict(x[:, None]) == approx(true_function(s.scene.data)(x), abs=0.4)
    s.go_on(few, len(s.scene.data.rows(Role.TRAIN)), s.validation)


def test_ridge(study):
    s = study("ridge")
    s.answer("Infinitely many")
    t, design = s.scene.data.t, polynomial.polyvander(s.scene.data.x[:, 0], 7)
    assert np.linalg.matrix_rank(design) == 5 and s.weights == approx(np.linalg.pinv(design) @ t)
    assert s.predict([[0.75]]) > t.max() + np.ptp(t)
    unpenalized = np.linalg.norm(s.weights)
    s.go_on(len(s.weights))
    s.set("l2", 0.01)
    assert s.weights == approx(np.linalg.inv(design.T @ design + 0.05 * np.eye(8)) @ design.T @ t)
    assert np.linalg.norm(s.weights) < unpenalized / 4
    s.go_on()
    s.answer("Flat, near 0")
    assert np.abs(s.weights).max() < 0.02
    assert fit(s.scene, penalize_bias=False)["bias"] == approx(t.mean(), abs=0.01)
    s.go_on()
    s.answer("Multiplies them by 0.95")
    first, second = s.path[:2]
    kept = (second + 0.5 * design.T @ (design @ first - t) / 5) / first
    assert s.weights == approx(s.pins[0].state.weights, abs=1e-5)
    s.go_on(*kept, 1 - kept[0])


def turns_back(path):
    moves = np.diff(path[:20], axis=0)
    return (moves[1:] * moves[:-1]).sum(axis=1) < 0


def test_learning_rate(study):
    s = study("learning-rate")
    s.play()
    assert (np.diff([record.cost for record in s.now.records()]) < 0).all()
    assert "Crawling" in s.driver.status
    s.go_on(s.driver.step, s.cost, fit(s.scene, optimizer="direct")["cost"])
    s.set("learning-rate", 0.2)
    assert s.status == "converged" and not turns_back(s.path).any()
    assert (np.diff(np.linalg.norm(np.diff(s.path, axis=0), axis=1)) < 0).all()
    steady = s.now.step
    s.go_on(steady)
    s.answer("A zigzag that settles")
    assert s.status == "converged" and turns_back(s.path).all() and s.now.step > steady
    s.go_on(s.now.step)
    design = polynomial.polyvander(s.scene.data.x[:, 0], 1)
    s.set("learning-rate", 0.8)
    assert s.status == "diverged"
    s.go_on(2 / np.linalg.eigvalsh(design.T @ design / len(design)).max())


def test_stochastic_descent(study):
    s = study("stochastic-descent")
    s.answer("The batch step")
    d, data, before = s.driver, s.scene.data, s.now.state.move.before
    design = polynomial.polyvander(data.x[:, 0], 1)
    (arrow,) = d.shapes("mean step", d.upper)
    batch_step = -0.05 * design.T @ (design @ before - data.t) / len(data)
    assert sorted(arrow.head - arrow.tail) == approx(sorted(batch_step))
    s.go_on()
    s.play()
    (batch,) = s.pins
    assert s.cost > batch.records()[-1].cost
    assert np.linalg.norm(np.diff(s.path[-50:], axis=0), axis=1).mean() > 0.01
    s.go_on()
    s.switch_on("examples")
    best = fit(s.scene, optimizer="direct")["cost"]
    s.go_on(batch.records()[1].cost, s.now.records()[100].cost, best)
    s.set("batch-size", 10)
    batch, single = (np.array([r.state.weights for r in pin.records()]) for pin in s.pins)
    steps = min(len(batch), len(single))
    strayed = [np.var(path[:steps] - batch[:steps]) for path in (s.path, single)]
    assert 5 < strayed[1] / strayed[0] < 20
    s.go_on()
    s.answer("When d is large")
    assert s.weights == approx(least_squares(data))
    s.go_on()


def test_bad_minimum(study):
    s = study("bad-minimum")
    data = s.scene.data
    assert np.flatnonzero((data.x[:, 0] >= 0) != data.labels).tolist() == [6]
    s.play()
    stuck, objective = s.weights, s.now.model.objective
    s.go_on(*stuck, 7 * s.training, data.x.max())
    s.answer("No")
    around = 0.02 * np.array([np.cos(np.arange(63) / 10), np.sin(np.arange(63) / 10)]).T
    assert s.weights == approx(stuck, abs=1e-4)
    assert min(map(objective, stuck + around)) > objective(stuck)
    s.go_on()
    assert s.weights == approx(stuck, abs=1e-4)
    s.find("optimizer")
    s.driver.set("optimizer", "sgd")
    s.driver.settle()
    s.play()
    assert objective(s.weights) < objective(stuck)
    assert np.abs(run_to(s.scene, 1).state.weights - stuck).max() > 0.05
    s.go_on(7 * s.training)
    s.answer("In the deeper valley")
    s.go_on(s.cost + s.figures.penalty, objective(stuck))
