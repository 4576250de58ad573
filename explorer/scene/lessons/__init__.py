"""Lessons: plain data files that set up scenes and notice what the user does."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from explorer.data.assets import asset
from explorer.data.errors import InputError
from explorer.learn.model import Trait
from explorer.learn.settings import Number
from explorer.scene.lessons.changes import changed, class_named
from explorer.scene.lessons.format import Goal, Lesson, Range, Step
from explorer.scene.scene import Scene

SUFFIX = ".toml"
MAX_BYTES = 100_000
# tomllib's memory grows with the square of a dotted key's length. No prose has such a run of dots.
DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){30}""")


class Staged(NamedTuple):
    """A step with its scenes. The next step carries on from `after`, whatever the user did."""

    step: Step
    before: Scene
    after: Scene


def lesson_names() -> list[str]:
    return list(_built_in())


def is_lesson(source: str) -> bool:
    """Whether it names a built-in lesson or a lesson's file."""
    return Path(source).suffix.lower() == SUFFIX or source in _built_in()


def first_scene(source: str) -> Scene:
    return load_lesson(source)[1][0].before


def load_lesson(source: str) -> tuple[Lesson, list[Staged]]:
    """Every step is set up here, so that a slip is found now and not during the lecture."""
    try:
        lesson = read_lesson(source)
        return lesson, list(staged(lesson))
    except InputError as error:
        raise InputError(f"Cannot open the lesson {Path(source).name}. {error}") from None


def read_lesson(source: str) -> Lesson:
    import tomllib

    try:
        with _built_in().get(source, Path(source)).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"It is larger than {MAX_BYTES // 1000} kB")
        text = content.decode("utf-8-sig")
        if DEEP_KEY.search(text):
            raise InputError("A key is nested too deeply")
        return msgspec.convert(tomllib.loads(text), Lesson)
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError("It must be saved as UTF-8 text.") from None
    except RecursionError:
        raise InputError("It is nested too deeply.") from None
    except msgspec.ValidationError as error:
        raise InputError(_located(str(error))) from None
    except ValueError as error:
        raise InputError(f"{error}.") from None


def staged(lesson: Lesson) -> Iterator[Staged]:
    after = None
    for number, step in enumerate(lesson.step, start=1):
        try:
            before = changed(after, step.scene)
            after = changed(before, step.show) if step.show else before
            if step.active_class is not None:
                class_named(before.data, step.active_class)
            if step.goal:
                _check_goal(step.goal, after)
        except InputError as error:
            raise InputError(f"Step {number}: {error}") from None
        yield Staged(step, before, after)


def _built_in() -> dict[str, Path]:
    """A file's number gives its place in the course, and is no part of its name."""
    paths = sorted(asset("lessons").glob(f"*{SUFFIX}"))
    return {path.stem.partition("-")[2]: path for path in paths}


def _located(complaint: str) -> str:
    """msgspec counts the steps from 0, and people from 1."""
    what, _, where = complaint.rpartition(" - at `$.")
    if not what:
        return f"{complaint}."
    where = where.removesuffix("`")
    if not where.startswith("step["):
        return f"{what}, in `{where}`."
    index, _, key = where.removeprefix("step[").partition("]")
    return f"Step {int(index) + 1}: {what}" + (f", in `{key[1:]}`." if key else ".")


def _check_goal(goal: Goal, scene: Scene) -> None:
    for key, wanted in goal.settings.items():
        setting = scene.setting(key)
        if not isinstance(wanted, Range):
            setting.parse(wanted)
        elif not isinstance(setting, Number):
            raise InputError(f"{key} is not a number, so a goal cannot give it a range.")
    for name in (goal.predicts, goal.point_in.label if goal.point_in else None):
        if name is not None:
            class_named(scene.data, name)
    if goal.separable is not None and not scene.has(Trait.MARGINS):
        raise InputError("separable needs the linear classifier or the perceptron.")
