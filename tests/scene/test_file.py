import errno
import json
import os
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.data import edits
from explorer.data.dataset import Role, Task
from explorer.data.errors import InputError
from explorer.engine.result import run_to
from explorer.learn.model import State
from explorer.learn.models import models_for
from explorer.learn.settings import Choice, Number, Switch
from explorer.scene.file import decode_scene, encode_scene, load_scene, save_scene
from explorer.scene.scene import Pin, Resume
from explorer.scene.sources import DATASETS, with_task
from explorer.scene.view import Overlay
from tests.scene.damage import damaged_files, in_mid_run, ten_classes
from tests.scenes import drawn, named

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.mlx.json"


def reopened(scene):
    return decode_scene(encode_scene(scene))


def assert_same(first, second):
    """Over whatever fields there are, so that a new one cannot be left out of the file."""
    for field in fields(first):
        one, other = getattr(first, field.name), getattr(second, field.name)
        if field.name == "data" or isinstance(one, Resume):
            assert_same(one, other)
        elif isinstance(one, np.ndarray | State):
            np.testing.assert_equal(one, other, err_msg=field.name)
        elif field.name != "table":
            assert one == other, field.name


def changed_setting(scene, draw):
    setting = draw(st.sampled_from(scene.settings.applicable()))
    if isinstance(setting, Choice):
        value = draw(st.sampled_from(setting.offered(scene.settings)))
    elif isinstance(setting, Switch):
        value = draw(st.booleans())
    elif isinstance(setting, Number) and setting.whole:
        value = draw(st.integers(int(setting.low), int(min(setting.high, 50))))
    elif isinstance(setting, Number):
        value = draw(st.floats(setting.low, setting.high))
    else:
        value = "60/20/20" if setting.key == "split" else "3,2"
    return scene.with_setting(setting.key, value)


def added_point(scene, draw):
    data, number = scene.data, st.floats(-1e50, 1e50)
    values = np.array([draw(number)]) if data.task is Task.REGRESS else None
    x = np.full((1, data.dimensions), draw(number))
    return scene.edited(edits.add_points(data, x, 0, values))


CHANGES = (
    changed_setting,
    changed_setting,
    added_point,
    lambda scene, draw: scene.with_model(draw(st.sampled_from(models_for(scene.data.task))).name),
    lambda scene, draw: with_task(scene, draw(st.sampled_from(Task))),
    lambda scene, draw: scene.with_seed(draw(st.integers(0, 2**32 - 1))),
    lambda scene, draw: scene.with_start(draw(st.lists(st.floats(-1e99, 1e99), max_size=3))),
    lambda scene, draw: scene.pinned(),
    lambda scene, draw: scene.edited(edits.clear(scene.data)),
    lambda scene, draw: scene.edited(edits.rename_class(scene.data, 0, "!" + draw(st.text()))),
    lambda scene, draw: scene.edited(
        edits.set_role(scene.data, np.arange(len(scene.data))[::3], Role.TEST)
    ),
    lambda scene, draw: scene.viewed(
        overlays=draw(st.frozensets(st.sampled_from(Overlay))), angle=draw(st.floats(0, 180))
    ),
)


@given(st.sampled_from(DATASETS), st.lists(st.sampled_from(CHANGES), min_size=6), st.data())
def test_any_scene_reopens_as_it_was(source, changes, data):
    scene = named(source)
    for change in changes:
        scene = change(scene, data.draw)
        assert_same(scene, reopened(scene))


@pytest.mark.parametrize(
    "make",
    [
        ten_classes,
        lambda: in_mid_run(named("moons", "network", optimizer="sgd")),
        lambda: in_mid_run(named("xor", "perceptron")),
        lambda: in_mid_run(named("clusters", "kmeans"), 1, 2),
    ],
)
def test_a_run_carries_on_to_the_same_weights(make):
    scene = make()
    again = reopened(scene)
    assert_same(scene, again)
    assert run_to(again, 20).state.weights.tolist() == run_to(scene, 20).state.weights.tolist()


def test_a_format_1_file_opens_for_good():
    scene = load_scene(FORMAT_1)
    assert (scene.X.tolist(), scene.t.tolist()) == ([[0], [1], [2], [3]], [1, 3, 5, 7.5])
    assert (scene.data.feature_names, scene.data.target_name) == (("load (N)",), "länge")
    assert (scene.data.roles.tolist(), scene.data.split) == ([0, 0, 0, 1], (80, 20, 0))
    assert (scene.seed, scene.start, scene.step) == (7, (1, 1), 4)
    assert scene.pins == (Pin("knn-regression", {"k": 1}, 7, None),)
    assert scene.view.cameras == {"data": (-1, 4, 0, 8, 0)}
    # The residuals at the resume point are −0.5, −2 and −3.5, so the gradient is −3 for w and
    # −2 for b. Each moves from 0.5 by 0.9 × 0.25 − 0.1 × its gradient.
    at_step = run_to(scene, scene.step)
    predicted = at_step.model.predict(at_step.state, np.array([[0.0], [1.0]]))
    assert predicted == pytest.approx([0.925, 0.925 + 1.025])


def test_many_points_are_a_line_each_and_exact():
    x = np.random.default_rng(0).normal(size=(700, 90)) * 1e-7
    text = encode_scene(drawn("pca", x))
    assert json.loads(text)["data"]["x"] == x.tolist() == decode_scene(text).X.tolist()
    assert sum(line.startswith(b"      [") for line in text.splitlines()) == 700


def test_an_optimizers_overflowed_memory_is_kept():
    scene = named("line", optimizer="adam")
    memory = (np.array([np.nan, -np.inf]), np.array([np.inf, 1.0]), np.array([3.0]))
    scene = replace(scene, resume=Resume(3, State(np.ones(2), memory)))
    assert_same(scene, reopened(scene))


def test_a_name_with_stray_bytes_and_numpy_numbers_save():
    scene = named("blobs").viewed(query=(np.float64(1), np.float64(2)), axes=(np.intp(1), 0))
    again = reopened(replace(scene, data=replace(scene.data, name="caf\udce9.csv")))
    assert (again.data.name, again.view) == ("caf�.csv", scene.view)


def test_an_own_estimator_is_kept_by_name():
    scene = reopened(named("blobs", "own-classifier:Homework"))
    assert "keeps only its name" in str(run_to(scene).run.problem)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"format": 1', b'"format": 2, "more": 1', "format 2.*Upgrade"),
        (b'"format": 1', b'"format": 0', "damaged"),
        (b"[3.0]\n    ]\n  }\n}", b"[3.", "damaged"),
        (b"[3.0]\n", b"[3.0,1.0]\n", "one number for each feature"),
        (b"[3.0]\n", b'["3"]\n', "one number for each feature"),
        (b"[3.0]\n", b"[1e200]\n", "beyond"),
        (b"[0,0,0,0]", b"[0,0,0]", "differ in length"),
        (b"[0,0,0,0]", b"[0,0,0,2]", "no class"),
        (b'"linear-regression"', b'"forecast"', "no model named “forecast”"),
        (b'"linear-regression"', b'"pca"', "not a model for the task"),
        (b'{"k":1}', b'{"depth":1}', "no setting “depth”"),
        (b'{"k":1}', b'{"k":-1}', "k cannot be"),
        (b'{"k":1}', b'{"k":' + b"[" * 100_000, "damaged"),
        (b"Spring", b"Spr\xffng", "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, old, new, cause):
    path = tmp_path / "bad.mlx.json"
    path.write_bytes(FORMAT_1.read_bytes().replace(b"\r", b"").replace(old, new))
    with pytest.raises(InputError, match=f"bad.mlx.json.*{cause}"):
        load_scene(path)


def test_a_byte_order_mark_is_passed_over(tmp_path):
    (tmp_path / "a.json").write_bytes(b"\xef\xbb\xbf" + FORMAT_1.read_bytes())
    assert_same(load_scene(tmp_path / "a.json"), load_scene(FORMAT_1))


def test_damage_is_refused_or_gives_a_scene_that_runs_and_saves():
    outcomes = []
    for text in damaged_files(1000):
        try:
            scene = decode_scene(text)
        except InputError:
            outcomes.append("refused")
        else:
            run_to(scene, 12)
            assert_same(scene, reopened(scene))
            outcomes.append("opened")
    assert min(outcomes.count("refused"), outcomes.count("opened")) > 100


@pytest.fixture
def old_file(tmp_path):
    """It must come through the test untouched, with nothing left beside it."""
    path = tmp_path / "old.mlx.json"
    path.write_text("as it was")
    yield path
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "as it was")


def test_a_full_disk_harms_nothing(old_file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"old\.mlx\.json: No space left"):
        save_scene(named("blobs"), old_file)


def test_a_cancelled_save_harms_nothing(old_file):
    def cancel(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_scene(named("blobs"), old_file, cancel)


def test_a_read_only_file_is_not_replaced(old_file, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anything
    with pytest.raises(InputError, match="read-only"):
        save_scene(named("blobs"), old_file)


def test_a_scene_that_would_not_reopen_is_not_written(old_file):
    with pytest.raises(InputError, match="would not reopen"):
        save_scene(drawn("pca", [[np.nan, 0]]), old_file)


def test_a_folder_or_a_missing_one_is_refused(old_file):
    for path in (old_file.parent, old_file.parent / "none" / "a.mlx.json"):
        with pytest.raises(InputError, match="Cannot write"):
            save_scene(named("blobs"), path)
        with pytest.raises(InputError, match="Cannot open"):
            load_scene(path)
