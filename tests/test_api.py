import json
from typing import ClassVar

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from sklearn.tree import DecisionTreeRegressor

import explorer
from explorer.cli import main
from explorer.data import edits
from explorer.gui import app

X = np.array([[0.0, 0], [1, 0], [4, 1], [5, 1]])
SIGNS = [-1, -1, 1, 1]


class Frame:
    """As much of a data frame as the product relies on."""

    def __init__(self, **columns):
        self.columns, self._cells = list(columns), list(zip(*columns.values(), strict=True))

    def __array__(self, dtype=None, copy=None):
        return np.array(self._cells, object)


class Nearest:
    seen: ClassVar = []

    def fit(self, x, t):
        assert not hasattr(self, "x")
        self.x, self.t = x.copy(), t
        self.seen.append(t.tolist())
        x[:] = 0

    def predict(self, x):
        return self.t[np.linalg.norm(x[:, None] - self.x, axis=2).argmin(axis=1)]


def test_it_gives_what_the_command_prints(capsys):
    main(["fit", "overlap", "--set", "learning-rate=0.1", "--set", "steps=5", "--seed", "2"])
    found = explorer.fit("overlap", learning_rate=0.1, steps=5, seed=2)
    assert found == json.loads(capsys.readouterr().out)
    assert type(found["train"]["accuracy"]) is float


def test_the_targets_choose_the_model():
    assert explorer.fit(X, SIGNS, steps=5)["classes"] == ["-1", "1"]
    assert explorer.fit(X[:, 0], 0.5 * X[:, 0])["weights"] == pytest.approx([0.5])
    assert len(explorer.fit(X)["components"]) == 1


def test_a_frame_is_read_by_its_columns_names():
    frame = Frame(kind=["a", "a", "b", "b", "b"], size=[0, 1, 4, 5, None], other=[9, 0, 0, 9, 1])
    options = {"features": ["size"], "k": 1}
    found = explorer.fit(
        frame, "kind", "knn", predict=Frame(other=[0, 0], size=[6, None]), **options
    )
    assert (found["rows"], found["skipped_rows"]) == (4, 1)
    assert found["predicted"] == {"values": ["b", None]}
    assert explorer.fit(frame, "kind", "knn", predict=[[0.2]], **options)["predicted"][
        "values"
    ] == ["a"]


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        ((X, [0, 1]), {}, "4 rows"),
        (([[0, 1], [2]], [0, 1]), {}, "equal length"),
        ((np.zeros((2, 2, 2)), [0, 1]), {}, "shape"),
        (([[np.inf], [0]], [0, 1]), {}, "within"),
        ((X, None, "knn"), {}, "needs targets"),
        ((X, None, Nearest()), {}, "needs targets"),
        (("blobs", SIGNS), {}, "array of inputs"),
        ((X, SIGNS, Nearest), {}, "an object"),
        ((X, SIGNS, "knn"), {"k": 0}, "k cannot"),
        ((X, SIGNS, "knn"), {"neighbours": 1}, "no setting"),
        ((X, SIGNS), {"seed": 0.5}, "seed"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, settings, cause):
    with pytest.raises(explorer.InputError, match=cause):
        explorer.fit(*arguments, **settings)


@pytest.mark.parametrize(
    ("t", "seen"),
    [(SIGNS, SIGNS), ([100, 100, 99, 99],) * 2, (["dog", "dog", "cat", "cat"], [1, 1, 0, 0])],
)
def test_an_estimator_is_copied_for_each_fit_and_keeps_its_labels(t, seen):
    mine = Nearest()
    for _ in range(2):
        found = explorer.fit(X, t, mine, predict=X[::-1])
        assert found["predicted"]["values"] == [str(label) for label in t[::-1]]
    assert Nearest.seen[-1] == seen and not hasattr(mine, "x")


def test_a_regressor_regresses_even_on_two_values_and_a_threshold_makes_classes():
    assert explorer.fit(X, SIGNS, DecisionTreeRegressor())["train"] == {"mse": 0}
    assert explorer.fit(X, X[:, 0] / 3, Nearest(), threshold=1)["train"] == {"accuracy": 1}


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"fit": lambda self, x, t: 1 / 0}, "ZeroDivisionError in fit"),
        ({"predict": lambda self, x: x.nothing}, "AttributeError in predict"),
        ({"predict": lambda self, x: x}, "one finite number per row"),
        ({"predict": lambda self, x: None}, "one finite number per row"),
        ({"predict": lambda self, x: 0 * x[:, 0]}, "not one of the classes"),
    ],
)
def test_a_faulty_estimator_is_a_result(methods, cause):
    found = explorer.fit(X, SIGNS, type("Homework", (Nearest,), methods)(), predict=X)
    assert found["status"] == "no-result" and "predicted" not in found
    assert found["message"].startswith("Homework") and cause in found["message"]


def test_show_hands_back_drawn_points_again_and_again(qapp):
    def draw_and_close():
        (window,) = [
            w for w in qapp.topLevelWidgets() if isinstance(w, app.Window) and w.isVisible()
        ]
        window.session.edit(
            "add a point",
            lambda scene: scene.edited(edits.add_points(scene.data, np.array([[2.0, 3]]), 1)),
        )
        window.close()

    QTimer.singleShot(0, draw_and_close)
    first = explorer.show(X, SIGNS, Nearest())
    QTimer.singleShot(0, draw_and_close)
    second = explorer.show(first, model="knn", k=1)
    assert second.X.tolist() == [*X.tolist(), [2, 3], [2, 3]]
    assert second.t.tolist() == [*SIGNS, 1, 1]
    assert "keeps only its name" in explorer.fit(first)["message"]
