"""A student with a pencil redoes each step from the numbers that the panel paints."""

import re
from dataclasses import replace

import numpy as np
import pytest

from explorer.engine.engine import Engine, Request
from explorer.gui import app
from explorer.gui.session import Session
from explorer.gui.worked_panel import WorkedPanel
from tests.scenes import drawn, named

VALUE = r"\([^)]*\)|-?\d[\d.]*(?:e-?\d+)?"
CLASSIFIER, REGRESSION = "linear-classifier", "linear-regression"


def number(text):
    if not text.startswith("("):
        return float(text)
    assert "…" not in text
    rows = [[float(cell) for cell in row.split(",")] for row in text[1:-1].split(";")]
    return np.array(rows if ";" in text else rows[0])


class Paper(dict):
    """Each name's last value on the card; with a prime, the value after its arrow."""

    def __init__(self, text):
        self.text = text.replace("−", "-")
        self.heading, body = self.text.split("\n", 1)
        for name, value, after in re.findall(rf"(\S+) = ({VALUE})(?: → ({VALUE}))?", body):
            if not re.search("[A-Z]", value):
                self[name] = number(value)
            if after:
                self[name + "'"] = number(after)

    @property
    def point(self):
        return int(re.search(r"point (\d+)", self.heading)[1]) - 1


@pytest.fixture
def read(qtbot):
    app.application()

    def paper(scene, step=None, width=1400):
        scene, engine = replace(scene, step=step), Engine()
        panel = WorkedPanel(Session(scene, False))
        qtbot.addWidget(panel)
        panel.resize(width, panel.height())
        wanted, busy = None, True
        while busy or wanted != panel.wanted():
            wanted = panel.wanted()
            frame = engine.turn(Request(scene, wanted))
            assert not frame.fault
            panel.show_frame(frame)
            busy = frame.busy
        return Paper(panel.text())

    return paper


def agrees(pencil, screen):
    np.testing.assert_allclose(pencil, screen, rtol=4e-3, atol=1e-12)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


# The loss and its slope, from z and the target as the card gives it.
LOSSES = {
    "square": lambda z, t: ((z - t) ** 2 / 2, z - t),
    "hinge": lambda z, s: (np.maximum(0, 1 - s * z), -s * (s * z < 1)),
    "cross-entropy": lambda z, t: (np.log(1 + np.exp(z)) - t * z, sigmoid(z) - t),
    "sigmoid-square": lambda z, t: (
        (sigmoid(z) - t) ** 2 / 2,
        (sigmoid(z) - t) * sigmoid(z) * sigmoid(-z),
    ),
}


def check_update(p, optimizer, index="", covers=1.0, l1=0.0, l2=0.0):
    w, g, rate = p["w" + index], p["g" + index], p["α"]
    if optimizer == "adam":
        agrees(0.9 * p["m"] + 0.1 * g, p["m'"])
        agrees(0.999 * p["v"] + 0.001 * g**2, p["v'"])
        rate /= np.sqrt(p["v'"] / (1 - 0.999 ** p["n"])) + p["ε"]
        moved = w - rate * p["m'"] / (1 - 0.9 ** p["n"])
    elif optimizer == "momentum":
        moved = w - rate * g + 0.9 * p["Δw" + index]
    elif optimizer == "newton":
        agrees(p["H"] @ p["H⁻¹g"], g)
        moved = w - rate * p["H⁻¹g"]
    else:
        moved = (1 - rate * l2 * covers) * w - rate * g
    moved = np.sign(moved) * np.maximum(np.abs(moved) - rate * l1 * covers, 0)
    agrees(moved, p[f"w{index}'"])
    np.testing.assert_allclose(p[f"w{index}'"] - w, moved - w, rtol=0.11, atol=1e-9)


@pytest.mark.parametrize("penalty", [{}, {"l2": 0.2}, {"l1": 0.05, "l2": 0.1}])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize(
    ("loss", "more"), [*((loss, {}) for loss in LOSSES), ("square", {"targets": "zero-one"})]
)
def test_a_step_on_one_point(read, loss, more, optimizer, penalty):
    scene = named(
        "overlap", CLASSIFIER, loss=loss, optimizer=optimizer, batch_size=1, **more, **penalty
    )
    p, covers = read(scene, 7), np.array([0, 1, 1])
    l1, l2 = penalty.get("l1", 0), penalty.get("l2", 0)
    agrees([1, *scene.data.x[p.point]], p["x"])
    label = scene.data.labels[p.point]
    assert p["s"] == 2 * label - 1 if "s" in p else p["t"] == label
    agrees(p["w"] @ p["x"], p["z"])
    paid, slope = LOSSES[loss](p["z"], p.get("s", p.get("t")))
    agrees(paid, p["L"])
    if penalty:
        agrees(l1 * np.abs(p["w"][1:]).sum() + l2 / 2 * p["w"][1:] @ p["w"][1:], p["λR"])
    pull = slope * p["x"] + (optimizer != "sgd") * l2 * covers * p["w"]
    if optimizer == "adam":
        np.testing.assert_allclose(pull[1], p["g₁"], rtol=4e-3, atol=2e-4)
        check_update(p, optimizer, "₁", 1, l1)
    else:
        np.testing.assert_allclose(pull, p["g"], rtol=4e-3, atol=2e-4)
        check_update(p, optimizer, "", covers, l1, l2)


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
@pytest.mark.parametrize("l2", [0, 0.3])
def test_a_step_on_all_the_points(read, optimizer, l2):
    scene = named("overlap", CLASSIFIER, optimizer=optimizer, l2=l2)
    p, covers = read(scene, 2, width=590 if optimizer == "gd" else 700), np.array([0, 1, 1])
    x = np.column_stack([np.ones(len(scene.data)), scene.data.x])
    y = sigmoid(x @ p["w"])
    gradient = (y - scene.data.labels) @ x / p["N"]
    if optimizer == "newton":
        gradient += l2 * covers * p["w"]
        hessian = (x.T * y * (1 - y)) @ x / p["N"] + l2 * np.diag(covers)
        np.testing.assert_allclose(hessian, p["H"], atol=1e-3)
    np.testing.assert_allclose(gradient, p["g"], atol=1e-3)
    check_update(p, optimizer, "", covers, l2=l2)


def test_a_mini_batch_of_mapped_features(read):
    scene = named("sine", REGRESSION, degree=3, optimizer="sgd", batch_size=4)
    p = read(scene, 9)
    powers = scene.data.x ** [1, 2, 3]
    agrees([1, *((powers - powers.mean(axis=0)) / powers.std(axis=0))[p.point]], p["ψ"])
    assert "degree 3, standardized" in p.heading and p["B"] == 4
    agrees(p["w"] @ p["ψ"], p["y"])
    agrees((p["y"] - p["t"]) ** 2 / 2, p["L"])
    check_update(p, "sgd")


def test_a_tiny_change_to_a_large_weight_shows(read):
    scene = drawn(REGRESSION, [[1], [2], [3]], [5000, 7000, 9001], learning_rate=1e-6)
    p = read(scene, 3)
    assert (p["w"] != p["w'"]).all()
    check_update(p, "gd")


def test_the_perceptron(read):
    p = read(named("blobs", "perceptron"), 2, width=590)
    agrees(p["w"] @ p["x"], p["z"])
    assert p["m"] == p["s"] * p["z"] <= 0
    agrees(p["w"] + p["s"] * p["x"], p["w'"])


@pytest.mark.parametrize("more", [{}, {"l2": 0.5}, {"l2": 0.5, "penalize_bias": True}])
def test_the_normal_equations(read, more):
    p = read(drawn(REGRESSION, [[1], [2], [4]], [1, 3, 4], optimizer="direct", **more))
    ridge = 3 * more.get("l2", 0) * np.diag(["penalize_bias" in more, 1])
    agrees(ridge + np.array([[3, 7], [7, 21]]), p["A"])
    agrees([8, 23], p["c"])
    agrees(np.linalg.solve(p["A"], p["c"]), p["w"])


def test_the_minimum_norm_solution(read):
    p = read(drawn(REGRESSION, [[2]], [10], optimizer="direct"))
    assert "shortest" in p.text
    agrees(np.linalg.pinv(p["A"]) @ p["c"], p["w"])


def test_the_linear_program(read):
    scene = named("blobs", CLASSIFIER, optimizer="lp")
    p = read(scene)
    agrees(p["s"] * p["w"] @ p["x"], p["m"])
    margins = (2 * scene.data.labels - 1) * (p["w"][0] + scene.data.x @ p["w"][1:])
    agrees([margins.min(), 1], [p["m"], p["m"]])
    assert read(named("xor-gate", CLASSIFIER, optimizer="lp"))["i"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_softmax(read, optimizer):
    scene = named("three-blobs", "softmax", optimizer=optimizer, batch_size=1)
    p = read(scene, 6)
    agrees(p["wₖ"] @ p["x"], p["zₖ"])
    assert p["z"][scene.data.labels[p.point]] == pytest.approx(p["zₖ"], rel=1e-3)
    agrees(np.exp(p["zₖ"]) / np.exp(p["z"]).sum(), p["yₖ"])
    agrees(-np.log(p["yₖ"]), p["L"])
    index, x = ("ₖ₁", p["x"][1]) if optimizer == "adam" else ("ₖ", p["x"])
    agrees((p["yₖ"] - 1) * x, p["g" + index])
    check_update(p, optimizer, index)


def test_softmax_by_newton(read):
    check_update(read(named("three-blobs", "softmax", optimizer="newton"), 1, 6000), "newton")


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("source", ["moons", "three-blobs", "sine"])
def test_the_network(read, source, optimizer):
    model = "network-regression" if source == "sine" else "network"
    p = read(named(source, model, optimizer=optimizer, batch_size=1, standardize=True), 4)
    k = "ₖ" * (source == "three-blobs")
    total = p["w" + k] @ p["h"]
    if source == "sine":
        agrees(p["μ"] + p["r"] * total, p["y"])
        slope = p["r"] * (p["y"] - p["t"])
    else:
        agrees(total, p["z" + k])
        slope = p["y" + k] - p.get("t", 1)
    agrees(p["w" + k][1], p[f"w{k}₁"])
    agrees(slope * p["h"][1], p[f"g{k}₁"])
    check_update(p, optimizer, k + "₁")


@pytest.mark.parametrize(("distance", "order"), [("l2", 2), ("l1", 1), ("linf", np.inf)])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_vote(read, distance, order, weights):
    scene = named("overlap", "knn", distance=distance, weights=weights).viewed(query=(0.1, -0.2))
    p = read(scene)
    agrees(np.linalg.norm(p["q"] - p["x"], order), p["d₁"])
    agrees(np.sort(np.linalg.norm(scene.data.x - [0.1, -0.2], order, axis=1))[:5], p["d"])
    labels = np.array(re.search(r"t = \((.*)\)", p.text)[1].split(", "))
    votes = 1 / p["d"] if weights == "distance" else np.ones(5)
    totals = {name: votes[labels == name].sum() for name in labels}
    agrees(list(totals.values()), [p[f"V({name})"] for name in totals])
    assert p.text.endswith(f"y = {max(totals, key=totals.get)}")


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_mean_of_the_neighbours(read, weights):
    p = read(named("sine", "knn-regression", weights=weights).viewed(query=(0.3, 0)))
    votes = 1 / p["d"] if weights == "distance" else np.ones(5)
    agrees([votes @ p["t"], votes @ p["t"] / votes.sum()], [p["S"], p["y"]])


@pytest.mark.parametrize("angle", [None, 70.0])
def test_the_error_of_pca(read, angle):
    scene = named("tilted", "pca").viewed(angle=angle)
    p = read(scene)
    total, kept, error = map(float, re.search(r"E = (\S+) - (\S+) = (\S+)", p.text).groups())
    u, centred = p["u" if angle else "u₁"], scene.data.x - p["μ"]
    agrees(np.cov(scene.data.x.T, bias=True), p["C"])
    agrees([np.trace(p["C"]), u @ p["C"] @ u, total - kept], [total, kept, error])
    agrees(((centred - np.outer(centred @ u, u)) ** 2).sum(axis=1).mean(), error)


def test_both_halves_of_k_means(read):
    scene = named("clusters", "kmeans")
    x, assign, move = scene.data.x, read(scene, 1), read(scene, 2)
    agrees(((assign["x"] - assign["μ"]) ** 2).sum(axis=1), assign["d²"])
    assert assign["c"] == assign["d²"].argmin() + 1
    squares = ((x[:, None] - assign["μ"]) ** 2).sum(axis=2)
    agrees(squares.min(axis=1).mean(), assign["E"])
    clusters = squares.argmin(axis=1)
    members = x[clusters == int(re.search(r"centre (\d+)", move.heading)[1]) - 1]
    agrees([*members.sum(axis=0), len(members)], [*move["Σx"], move["n"]])
    agrees(move["Σx"] / move["n"], move["μⱼ"])
    agrees(((x - move["μ"][clusters]) ** 2).sum(axis=1).mean(), move["E"])
