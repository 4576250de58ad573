import copy
import json
import random
import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from explorer.data.assets import asset
from explorer.data.errors import InputError
from explorer.engine.engine import Engine, Request
from explorer.engine.goals import Attempt, GoalMet
from explorer.scene.lessons import MAX_BYTES, is_lesson, lesson_names, load_lesson
from explorer.scene.lessons.format import Change, Goal, Step
from explorer.scene.opening import Options, open_source
from explorer.scene.sources import DATASETS

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
FILES = sorted(asset("lessons").glob("*.toml"))
STEP = 'title = "T"\n[[step]]\ntitle = "S"\ntext = "X"\n'
BLOBS = STEP + 'scene.data = "blobs"\n'
DRAWN = STEP + 'scene.model = "knn"\nscene.points = [[0, 0], [1, 1]]\n'
ODD_VALUES = (
    *(0, -1, 1, 3, 2**70, 0.5, 1e100, -1e308, float("nan"), float("inf"), True, False),
    *("", " ", "end", "A", "knn", "pca", "xor", "iris", "sgd", "<b>", "a.b:c", "\0"),
    *([], [[]], [0], [1, 2], [[1]], [[1, 2]], [0, 0, 0, 0], ["A"], ["A", "B"], ["test"], [{}]),
    *({}, {"min": 1}, {"k": 0}, {"degree": 15}, {"split": "1/1/98"}, {"label": "Z"}, {"size": 1}),
)


@pytest.fixture
def load(tmp_path):
    def load_text(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_lesson(str(path))

    return load_text


def is_met(goal, solution, scene):
    engine, attempt = Engine(), Attempt(goal, solution)
    while (frame := engine.turn(Request(scene, [GoalMet(attempt)], budget=1))).busy:
        pass
    assert not frame.fault
    return frame.get(GoalMet) is attempt


def test_the_names_are_distinct_from_the_datasets_and_are_all_in_the_manual():
    names = lesson_names()
    assert len(names) == len(FILES) == 21 and not set(names) & set(DATASETS)
    assert all(is_lesson(name) and f"`{name}`" in MANUAL for name in names)
    assert is_lesson("Week 3.TOML") and not is_lesson("blobs") and not is_lesson("ridge.csv")


def test_the_manual_names_every_key():
    keys = {key for part in (Step, Change, Goal) for key in part.__struct_encode_fields__}
    assert {key for key in keys if f"`{key}`" not in MANUAL} == set()


@pytest.mark.parametrize("name", lesson_names())
def test_each_goal_is_unmet_at_first_and_met_by_show_me(name):
    _, steps = load_lesson(name)
    assert 3 <= len(steps) <= 6
    for step, before, after in steps:
        assert step.explain and (step.goal or step.choices)
        if step.goal:
            assert not step.scene.play and not is_met(step.goal, after, before), step.title
            shown = replace(after, step=None) if step.show.play else after
            assert is_met(step.goal, after, shown), step.title


def test_a_goal_does_not_count_on_another_dataset_or_model(load):
    _, [(step, _, after)] = load(BLOBS + "goal.training = { min = 0.5 }\nshow.play = true")
    assert is_met(step.goal, after, open_source("blobs", Options()))
    assert not is_met(step.goal, after, open_source("overlap", Options()))
    assert not is_met(step.goal, after, open_source("blobs", Options("knn")))


def test_a_lesson_as_a_source_is_its_first_scene():
    scene = open_source("choosing-k", Options(settings={"distance": "l1"}))
    assert (scene.model, len(scene.data)) == ("knn", 201)
    assert scene.chosen == {"k": 15, "distance": "l1"}


def test_points_keep_their_places_and_classes_and_a_step_carries_on(load):
    _, (first, second) = load(
        "\N{ZERO WIDTH NO-BREAK SPACE}"
        + DRAWN
        + 'scene.labels = ["no", "yes"]\nscene.classes = ["yes", "no"]\n'
        + 'show.add = [[2, 3]]\nshow.labels = ["no"]\nshow.settings = { k = 1 }\n'
        + '[[step]]\ntitle = "S"\ntext = "X"\nscene.pins = [{ k = 3 }]'
    )
    assert first.before.t.tolist() == ["no", "yes"] and first.before.data.labels.tolist() == [1, 0]
    assert second.before.X.tolist() == [[0, 0], [1, 1], [2, 3]] and second.before.t[2] == "no"
    assert [run.chosen["k"] for run in (second.before, *second.before.pins)] == [1, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "missing required field `title`"),
        ('title = "T', "Unterminated string"),
        (b'title = "\xe9"', "UTF-8"),
        ("a = " + "[" * 20_000, "nested too deeply"),
        ("a" + ".a" * 40_000 + " = 1", "nested too deeply"),
        ("a = " + "9" * 5000, "digits"),
        ("#" * (MAX_BYTES + 1), "larger than 100 kB"),
        (STEP, "Step 1: The first step needs a scene"),
        (BLOBS + "scene.modle = 1", "Step 1: Object contains unknown field `modle`, in `scene`."),
        (BLOBS + '[[step]]\ntitle = "S"', "Step 2: Object missing required field `text`."),
        (STEP + 'scene.data = "blob"', "no dataset “blob”. Choose blobs,"),
        (BLOBS + "scene.settings = { degree = 99 }", "degree cannot be “99”"),
        (BLOBS + 'scene.upper = "curve"', "Invalid enum value 'curve', in `scene.upper`"),
        (BLOBS + "scene.start = [1, 2]", "start needs 3 weights"),
        (BLOBS + "scene.start = [1, 2, nan]", "scene.start"),
        (BLOBS + "scene.box = [1, 0, 0, 1]", "rising order"),
        (BLOBS + "scene.pins = [{ size = 5 }]", "cannot set size"),
        (BLOBS + 'show.model = "pca"', "another task"),
        (BLOBS + 'active-class = "Z"', "no class “Z”. Choose A, B."),
        (BLOBS + 'choices = ["a", "b"]\nanswer = 3', "counted from 1"),
        (BLOBS + "goal.step = { min = 1 }", "needs a `show`"),
        (BLOBS + "goal = {}\nshow = {}", "must name something"),
        (BLOBS + "goal.step = { min = 2, max = 1 }\nshow = {}", "no larger than max"),
        (BLOBS + "goal.settings = { loss = { min = 1 } }\nshow = {}", "loss is not a number"),
        (DRAWN, "labels from 2 to 10"),
        (DRAWN + 'scene.labels = ["A", "B", "A"]', "one class for each point"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_a_bad_file_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(
        InputError, match="^Cannot open the lesson mine.toml. .*" + re.escape(cause)
    ):
        load(content)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"absent\.toml\. No such file"):
        load_lesson(str(tmp_path / "absent.toml"))


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {inline(part)}' for key, part in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


def with_odd_values(content, rng):
    """Still TOML, so that the damage reaches the scenes."""
    lesson = tomllib.loads(content.decode())
    step = rng.choice(lesson["step"])
    name, kind = rng.choice([("scene", Change), ("show", Change), ("goal", Goal), ("", Step)])
    table = step.setdefault(name, {}) if name else step
    donor = rng.choice(tomllib.loads(rng.choice(FILES).read_text("utf-8"))["step"])
    donated = list((donor.get(name, {}) if name else donor).items())
    odd = rng.choice(kind.__struct_encode_fields__), copy.deepcopy(rng.choice(ODD_VALUES))
    key, value = rng.choice(donated) if donated and rng.random() < 0.5 else odd
    table[key] = value
    if rng.random() < 0.2:
        del table[rng.choice(list(table))]
    return "\n".join(f"{key} = {inline(part)}" for key, part in lesson.items())


def with_damaged_bytes(content, rng):
    place = rng.randrange(len(content))
    patch = rng.choice([b"", rng.randbytes(2), b"9" * 30, b"-", b"[", content[:40]])
    return content[:place] + patch + content[place + rng.choice([0, 1, 30, 5000]) :]


@pytest.mark.parametrize("damage", [with_odd_values, with_damaged_bytes])
def test_a_damaged_lesson_is_refused_or_can_be_judged(load, damage, seed=0, rounds=150):
    rng, refused = random.Random(seed), 0
    for _ in range(rounds):
        try:
            _, steps = load(damage(rng.choice(FILES).read_bytes(), rng))
        except InputError as refusal:
            assert str(refusal).startswith("Cannot open the lesson mine.toml. ")
            refused += 1
            continue
        for step, before, after in steps:
            assert before.kind.task is before.data.task and after.kind.task is after.data.task
            if step.goal:
                is_met(step.goal, after, replace(before, step=0).with_setting(*_short(before)))
    assert 0 < refused < rounds


def _short(scene):
    """A setting that keeps the run brief, where it has steps."""
    return ("steps", 2) if "steps" in scene.settings.declared else ("standardize", False)
