"""The scripts are run, and their numbers compared with the engine's."""

import ast
import csv
import io
import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from explorer.data.dataset import Role
from explorer.data.errors import InputError
from explorer.engine.history_csv import history_csv
from explorer.engine.result import run_to
from explorer.engine.script import has_script, script
from explorer.learn.linear import Linear
from explorer.learn.metrics import metric
from explorer.scene.scene import Resume
from tests.scenes import drawn, named

ROLES = {"training": Role.TRAIN, "validation": Role.VALIDATION, "test": Role.TEST}


def run(text):
    """The script's variables, and what it printed by label."""
    printed = {}
    variables = {"print": lambda label, value: printed.update({label.rstrip(":"): value})}
    exec(compile(text.encode(), "script", "exec"), variables)
    return variables, printed


def check(scene, step=None, tolerance=1e-7):
    now = run_to(scene, step)
    text = script(now, reveal_test=True)
    variables, printed = run(text)
    model, state, data = now.model, now.state, scene.data
    expected = model.results(state)
    if isinstance(model, Linear):
        table = model.coefficients(state, variables.get("origin"))
        expected = {"weights": table[:, 1:], "cost": model.cost(state, Role.TRAIN)}
        expected |= {"bias": table[:, 0]} if model.features.bias else {}
        expected |= {"penalty": model.penalty_paid(state)} if model.penalty.active else {}
    expected.pop("variance_ratios", None)
    for name, role in ROLES.items():
        if len(data.rows(role)):
            label = next(label for label in printed if label.startswith(name))
            expected[label] = metric(model, state, role)
    for label, value in expected.items():
        got, value = np.ravel(printed[label]), np.ravel(value)
        slack = tolerance * max(1e-3, np.abs(value).max(initial=0))
        np.testing.assert_allclose(got, value, rtol=0, atol=slack, err_msg=f"{label}\n{text}")
    assert not unused_names(text), text
    return variables


def unused_names(text):
    nodes = list(ast.walk(ast.parse(text)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    made |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    return made - used - {"_", "step", "classes"}


def resumed(scene, step):
    state = run_to(scene, step).state
    moved = replace(scene.data, x=scene.data.x + 0.1 * np.sin(scene.data.x))
    return replace(scene, data=moved, resume=Resume(step, state._replace(move=None)))


PROBLEMS = [
    ("sine", "linear-regression", "square"),
    ("three-blobs", "softmax", "cross-entropy"),
    *(
        ("overlap", "linear-classifier", loss)
        for loss in ("square", "cross-entropy", "sigmoid-square", "hinge", "zero-one")
    ),
]
METHODS = ["gd", "sgd", "momentum", "adam", "newton", "direct"]


def fits(problem, method):
    loss = problem[2]
    return {"direct": loss == "square", "newton": loss in ("square", "cross-entropy")}.get(
        method, True
    )


@pytest.mark.parametrize(
    ("problem", "method"), [pair for pair in itertools.product(PROBLEMS, METHODS) if fits(*pair)]
)
def test_linear_models_over_their_settings(problem, method):
    source, model, loss = problem
    rng = np.random.default_rng([PROBLEMS.index(problem), METHODS.index(method)])

    def any_of(*options):
        return options[rng.integers(len(options))]

    for _ in range(10):
        degree, first_order = any_of(0, 1, 1, 2, 3), method not in ("newton", "direct")
        settings = {
            "degree": degree,
            "bias": degree == 0 or any_of(True, True, False),
            "standardize": any_of(True, False),
            "l2": any_of(0, 0.03),
            "l1": any_of(0, 0.01) if first_order else 0,
            "penalize_bias": any_of(True, False),
            "split": any_of("100/0/0", "60/20/20"),
            "start": any_of("zero", "random"),
        }
        if method in ("sgd", "momentum", "adam"):
            settings["batch_size"] = any_of(1, 7, "all")
        if model == "linear-classifier":
            settings["targets"] = any_of("signs", "zero-one")
        scene = named(source, model, loss=loss, optimizer=method, **settings)
        scene = scene.with_seed(any_of(0, 5))
        history = any_of("plain", "by hand", "resumed")
        if history == "by hand":
            scene = scene.with_start(rng.normal(size=len(run_to(scene, 0).state.weights)) / 3)
        elif history == "resumed" and scene.is_iterative:
            scene = resumed(scene, any_of(37, 100) if first_order else 1)
        check(scene, any_of(0, 1, 101, 130) if first_order else any_of(0, 2, 3), 1e-6)


def test_adam_that_took_over_from_another_optimizer():
    scene = resumed(named("overlap", "linear-classifier"), 20).with_setting("optimizer", "adam")
    check(scene, 45)


@pytest.mark.parametrize("settings", [{}, {"degree": 2, "start": "zero"}, {"bias": False}])
@pytest.mark.parametrize("source", ["blobs", "overlap"])
def test_perceptron(source, settings):
    scene = named(source, "perceptron", steps=60, **settings)
    check(scene)
    check(resumed(scene, 2), 30)


def test_a_run_that_diverges():
    check(named("line", "linear-regression", learning_rate=5))


def test_powers_of_years_and_more_weights_than_points():
    years, t = np.arange(2000.0, 2012)[:, None], np.sin(np.arange(12))
    for standardize in (True, False):
        check(
            drawn(
                "linear-regression", years, t, optimizer="direct", degree=7, standardize=standardize
            )
        )
    few = np.linspace(-1, 1, 4)[:, None]
    check(drawn("linear-regression", few, t[:4], optimizer="direct", degree=6))


@pytest.mark.parametrize("bias", [True, False])
def test_a_constant_column(bias):
    x = np.column_stack([np.arange(7.0), np.full(7, 0.1)])
    check(drawn("linear-regression", x, x[:, 0] ** 2, standardize=True, bias=bias), 20)


@pytest.mark.parametrize("model", ["linear-classifier", "softmax"])
def test_newton_on_collinear_columns(model):
    rng = np.random.default_rng(2)
    a, b = rng.normal(size=(2, 40))
    x = np.column_stack([a, b, 3 * a + b, 0 * a])
    check(drawn(model, x, rng.integers(2, size=40), optimizer="newton"), 3)


def test_classes_without_points_are_left_out():
    x = np.random.default_rng(0).normal(size=(12, 2))
    for model, labels in [("linear-classifier", [1, 3]), ("softmax", [0, 2, 4]), ("knn", [1, 3])]:
        check(drawn(model, x, np.resize(labels, 12)), 5)


def test_the_linear_program_separates():
    variables, printed = run(script(run_to(named("blobs", "linear-classifier", optimizer="lp"))))
    assert printed["training accuracy"] == 1
    assert ((2 * variables["t"] - 1) * (variables["X"] @ variables["w"])).min() > 0.999


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("distance", ["l2", "l1", "linf"])
@pytest.mark.parametrize("model", ["knn", "knn-regression"])
def test_neighbours_on_a_grid_full_of_ties(model, distance, weights):
    rng = np.random.default_rng(1)
    x, t = rng.integers(6, size=(40, 2)) / 10, rng.integers(3, size=40)
    queries = rng.integers(12, size=(60, 2)) / 20
    for k, standardize in [(1, False), (4, True), (6, False), (99, False)]:
        settings = {"distance": distance, "weights": weights, "standardize": standardize}
        scene = drawn(model, x, t, k=k, split="80/20/0", **settings)
        now = run_to(scene)
        np.testing.assert_allclose(
            check(scene)["predict"](queries), now.model.predict(now.state, queries)
        )


@pytest.mark.parametrize("standardize", [True, False])
def test_pca_and_kmeans(standardize):
    for components in (0, 1, 3, 9):
        check(named("iris", "pca", components=components, standardize=standardize, split="80/20/0"))
    check(drawn("pca", np.random.default_rng(0).normal(size=(4, 6)), standardize=standardize))
    scene = named("clusters", "kmeans", clusters=5, standardize=standardize, split="60/20/20")
    for step in (0, 1, 2, 3, None):
        check(scene.with_seed(3), step)
    for step in (1, 2):
        check(resumed(scene, step), step + 1)
    check(scene.with_start([0, 0, 1, 1, -1, 0, 0, -1, 50, 50]))


def test_test_points_stay_hidden_until_revealed():
    now = run_to(named("moons", "knn", split="60/20/20"))
    assert "test" not in script(now)


@given(st.text())
@example('"""\nimport os\r#')
@example("coding: utf-7 \\")
def test_names_stay_names(name):
    def statements(name):
        scene = drawn("knn", [[0], [1]], [0, 1])
        data = replace(scene.data, name=name, feature_names=(name,), class_names=(name, "B"))
        text = script(run_to(replace(scene, data=data)))
        assert run(text)[0]["classes"] == [name, "B"]
        return [type(node) for node in ast.walk(ast.parse(text))]

    assert statements(name) == statements("plain")


def test_a_script_is_short_and_needs_only_numpy(tmp_path):
    text = script(run_to(named("auto-mpg", "linear-regression"), 50))
    assert len(text.splitlines()) < 60
    assert [line for line in text.splitlines() if "import" in line] == ["import numpy as np"]
    (tmp_path / "run.py").write_text(text, "utf-8")
    done = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, text=True)
    assert "training mse:" in done.stdout and not done.stderr


def test_what_has_no_script():
    assert not has_script(named("moons", "network"))
    with pytest.raises(InputError, match="500,000 numbers"):
        script(run_to(drawn("pca", np.zeros((60_000, 9)))))


def history_of(scene, step):
    return list(csv.DictReader(io.StringIO(history_csv(run_to(scene, step)))))


def test_history_has_weights_in_the_units_of_the_data():
    x, t = np.array([10.0, 20, 30, 50]), np.array([1.0, 3, 2, 7])
    scene = drawn("linear-regression", x[:, None], t, standardize=True, learning_rate=1e-4, l2=0.1)
    rows = history_of(scene, 3001)
    assert [rows[0]["step"], rows[1]["step"], rows[-1]["step"]] == ["0", "1", "3001"]
    for row in rows:
        w, b = float(row["w(x)"]), float(row["bias"])
        assert float(row["cost"]) == pytest.approx(np.mean((w * x + b - t) ** 2) / 2)
        assert float(row["penalty"]) == pytest.approx(0.05 * (w * x.std()) ** 2)
        assert row["validation cost"] == ""


def test_history_of_other_models():
    scene = named("three-blobs", "softmax", bias=False, split="80/20/0")
    last, now = history_of(scene, 5)[-1], run_to(scene, 5)
    assert float(last["w(x₁) for B"]) == now.state.weights[2]
    assert float(last["validation cost"]) == now.model.cost(now.state, Role.VALIDATION)
    scene = named("iris", "kmeans", clusters=1)
    centre = [float(cell) for cell in list(history_of(scene, None)[-1].values())[4:]]
    assert centre == pytest.approx(scene.data.x.mean(axis=0))
    assert len(history_of(named("moons", "network"), 3)[0]) == 4
