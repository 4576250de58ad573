"""Every registered model meets every awkward dataset."""

import json
import warnings

import numpy as np
import pytest

from explorer.data.dataset import Task
from explorer.engine.result import result, run_to
from explorer.learn.models import MODELS
from tests.learn.fitting import fitted
from tests.scenes import drawn

LABELS = np.arange(24) % 2
POINTS = np.random.default_rng(0).normal(size=(24, 2)) + 6 * LABELS[:, None]
AWKWARD = {
    "no points": (POINTS[:0], LABELS[:0]),
    "one point": (POINTS[:1], LABELS[:1]),
    "two points": (POINTS[:2], LABELS[:2]),
    "one class": (POINTS, 0 * LABELS),
    "duplicates": (np.tile(POINTS[:3], (8, 1)), LABELS),
    "one spot": (np.full((24, 2), 0.1), LABELS),
    "all at zero": (0 * POINTS, LABELS),
    "a constant feature": (POINTS * [1, 0] + 0.7, LABELS),
    "an emptied class": (POINTS, 2 * LABELS),
    "tiny": (POINTS * 1e-9, LABELS),
    "huge": (POINTS * 1e9, LABELS),
    "far away": (POINTS + 1e9, LABELS),
    "unequal axes": (POINTS * [1e-9, 1e9], LABELS),
}


def scene_of(name, case, **wanted):
    keys = {setting.key for setting in MODELS[name].declared}
    settings = {key: value for key, value in {"trees": 3, **wanted}.items() if key in keys}
    return drawn(name, *AWKWARD[case], **settings)


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("name", MODELS)
def test_a_result_or_a_plain_sentence(name, case):
    for standardize in (False, True):
        scene = scene_of(name, case, steps=30, standardize=standardize)
        with warnings.catch_warnings(record=True, action="always") as caught:
            printed = fitted(scene)
        assert not caught
        assert json.loads(json.dumps(printed, allow_nan=False)) == printed
        assert printed["status"] != "diverged"
        if printed["status"] == "no-result":
            assert printed["message"].endswith(".") and "Error" not in printed["message"]
            assert len(scene.data) <= 2 or case in ("one class", "one spot", "all at zero")
        else:
            assert "null" not in json.dumps(printed)


@pytest.mark.parametrize("case", list(AWKWARD)[1:])
@pytest.mark.parametrize(
    ("name", "optimizer"),
    [
        *(("linear-regression", method) for method in ("direct", "newton", "adam")),
        *(("linear-classifier", method) for method in ("lp", "newton", "momentum")),
        ("softmax", "newton"),
    ],
)
def test_every_solver_takes_awkward_polynomials(name, optimizer, case):
    for bias in (True, False):
        printed = fitted(scene_of(name, case, optimizer=optimizer, degree=2, steps=20, bias=bias))
        assert printed["status"] != "diverged"
        assert "null" not in json.dumps(printed, allow_nan=False)


@pytest.mark.parametrize("case", ["an emptied class", "tiny", "huge", "far away", "unequal axes"])
@pytest.mark.parametrize("name", [n for n, model in MODELS.items() if model.task is Task.CLASSIFY])
def test_standardized_classifiers_get_easy_points_right_in_any_units(name, case):
    end = run_to(scene_of(name, case, steps=200, standardize=True))
    x, labels = AWKWARD[case]
    assert result(end)["train"] == {"accuracy": 1.0}
    assert end.model.predict(end.state, x).tolist() == labels.tolist()
