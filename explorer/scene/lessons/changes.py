"""Turns a lesson's description of a scene into the scene."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from explorer.data import edits
from explorer.data.arrays import Floats
from explorer.data.builtin import BUILTIN
from explorer.data.dataset import MAX_CLASSES, Dataset, Task, make_dataset
from explorer.data.errors import InputError
from explorer.learn.linear import weight_count
from explorer.learn.model import Trait
from explorer.learn.models import model_named
from explorer.scene.data_settings import DATA_SETTINGS
from explorer.scene.lessons.format import Change, Edges, Plain
from explorer.scene.scene import Pin, Scales, Scene
from explorer.scene.sources import DATASETS, named_dataset, new_scene
from explorer.scene.view import DATA_CAMERA, SLICE_AT


def changed(earlier: Scene | None, change: Change) -> Scene:
    _check_keys(change)
    scene = _fresh(change) if change.data or change.points else _carried_on(earlier, change)
    if change.seed is not None:
        scene = scene.with_seed(change.seed)
    scene = scene.configured(change.settings)
    if change.add:
        scene = scene.edited(_with_points(scene.data, change.add, change.labels))
    if change.start is not None:
        scene = _started(scene, change.start)
    if change.pins is not None:
        scene = replace(scene, pins=tuple(_pin(scene, settings) for settings in change.pins))
    return _viewed(replace(scene, step=_step(scene, change)), change)


def class_named(data: Dataset, name: str) -> int:
    if data.task is not Task.CLASSIFY:
        raise InputError(f"There is no class “{name}”: this model does not classify.")
    if name not in data.class_names:
        raise InputError(f"There is no class “{name}”. Choose {', '.join(data.class_names)}.")
    return data.class_names.index(name)


def _check_keys(change: Change) -> None:
    for is_wrong, why in (
        (change.data and change.points, "Give data or points, not both."),
        (change.add and change.points, "Give points or add, not both."),
        (change.features and change.data not in BUILTIN, "features needs a real dataset as data."),
        (change.labels and not (change.points or change.add), "labels needs points or add."),
        (change.classes and not change.points, "classes needs points."),
        (change.points and not change.model, "points needs a model, which says how to read them."),
    ):
        if is_wrong:
            raise InputError(why)


def _fresh(change: Change) -> Scene:
    task = model_named(change.model).task if change.model else None
    if change.points and task:
        return new_scene(_drawn(change.points, change, task), change.model)
    if change.data not in DATASETS:
        raise InputError(f"There is no dataset “{change.data}”. Choose {', '.join(DATASETS)}.")
    data = named_dataset(change.data, task)
    if change.features and data.table:
        from explorer.data.tables.choose import resolve_choice, to_dataset

        target = None if data.task is Task.PROJECT else data.target_name
        choice = resolve_choice(data.table, data.task, change.features, target, data.threshold)
        data = to_dataset(data.table, choice, data.threshold)
    return new_scene(data, change.model)


def _carried_on(scene: Scene | None, change: Change) -> Scene:
    if scene is None:
        raise InputError("The first step needs a scene with data or points.")
    if change.model in (None, scene.model):
        return scene
    if model_named(change.model or "").task is not scene.data.task:
        raise InputError(f"{change.model} is for another task, so it needs data or points.")
    return scene.with_model(change.model or "")


def _drawn(points: list[list[float]], change: Change, task: Task) -> Dataset:
    names = tuple(change.classes or sorted(set(change.labels or ())))
    if task is Task.CLASSIFY and not 2 <= len(set(names)) == len(names) <= MAX_CLASSES:
        raise InputError(f"The points need labels from 2 to {MAX_CLASSES} different classes.")
    regress = task is Task.REGRESS
    empty = make_dataset(
        task,
        np.zeros((0, 1 if regress else len(points[0]))),
        values=np.zeros(0) if regress else None,
        class_names=names or ("A", "B"),
    )
    return _with_points(empty, points, change.labels)


def _with_points(data: Dataset, points: list[list[float]], labels: list[str] | None) -> Dataset:
    """A point is its inputs, and then its target if that is a number."""
    regress = data.task is Task.REGRESS
    width = data.dimensions + regress
    if any(len(point) != width for point in points):
        raise InputError(f"Each point needs {width} numbers here.")
    if (data.task is Task.CLASSIFY or labels) and len(labels or ()) != len(points):
        raise InputError("labels needs one class for each point.")
    table: Floats = np.array(points)
    grown = edits.add_points(
        data, table[:, : data.dimensions], 0, table[:, -1] if regress else None
    )
    if labels:
        added = [class_named(data, name) for name in labels]
        grown = replace(grown, labels=np.append(data.labels, added))
    return grown


def _started(scene: Scene, weights: list[float]) -> Scene:
    if not weights:
        return replace(scene, start=None)
    if not scene.has(Trait.LINE):
        raise InputError(f"{scene.model} cannot be given a start.")
    if len(weights) != (count := weight_count(scene.settings)):
        raise InputError(f"start needs {count} weights here, the bias first.")
    return scene.with_start(weights)


def _pin(scene: Scene, settings: Mapping[str, Plain]) -> Pin:
    for key in settings:
        if scene.setting(key) in DATA_SETTINGS:
            raise InputError(f"A pinned run shares the scene’s points, so it cannot set {key}.")
    return scene.configured(settings).pinned().pins[-1]


def _step(scene: Scene, change: Change) -> int | None:
    """A run is shown at its end, unless it is about to play or its weights were just set."""
    if change.step is not None:
        return None if change.step == "end" else change.step
    return 0 if change.start or (change.play and scene.is_iterative) else None


def _viewed(scene: Scene, change: Change) -> Scene:
    view = scene.view
    if change.box:
        view = view.with_camera(DATA_CAMERA, _camera(change.box, scene.scales is Scales.DATA))
    if change.weights_box:
        for tab in ("cost", "slice"):
            view = view.with_camera(tab, _camera(change.weights_box, equal_scales=False))
    if change.slice_at is not None:
        view = view.with_camera(SLICE_AT, (change.slice_at,))
    return scene.viewed(
        cameras=view.cameras,
        upper=change.upper or view.upper,
        lower=change.lower or view.lower,
        overlays=(view.overlays | change.on) - change.off,
        query=change.pointer or view.query,
        angle=change.angle,
    )


def _camera(edges: Edges, equal_scales: bool) -> tuple[float, ...]:
    left, right, bottom, top = edges
    if left >= right or bottom >= top:
        raise InputError("A box is [left, right, bottom, top], each pair in rising order.")
    return (*edges, float(equal_scales))
