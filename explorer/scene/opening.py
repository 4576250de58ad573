"""Turns a source and some options, from the command line or from Python, into a scene."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from explorer.data.dataset import Dataset, Task
from explorer.data.errors import InputError
from explorer.data.tables.choose import resolve_choice, table_of, to_dataset
from explorer.data.tables.read import read_table
from explorer.data.tables.table import ReadOptions, Table
from explorer.data.threshold import with_threshold
from explorer.learn import recipe
from explorer.learn.models import model_named
from explorer.learn.settings import Setting
from explorer.scene.data_settings import THRESHOLD
from explorer.scene.file import is_scene_file, load_scene
from explorer.scene.lessons import first_scene, is_lesson
from explorer.scene.scene import Scene
from explorer.scene.sources import (
    DATASETS,
    for_task,
    named_dataset,
    new_scene,
    suggested,
    with_dataset,
)

NEEDS_AN_OPTIMIZER: dict[Setting[Any], Sequence[str]] = {
    recipe.BATCH_SIZE: recipe.BATCHED,
    recipe.LEARNING_RATE: recipe.FIRST_ORDER,
}


@dataclass(frozen=True)
class Options:
    model: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    seed: int | None = None
    features: Sequence[str] | None = None
    target: str | None = None
    layout: ReadOptions = field(default_factory=ReadOptions)

    @property
    def task(self) -> Task | None:
        return model_named(self.model).task if self.model else None

    @property
    def names_columns(self) -> bool:
        return self.features is not None or self.target is not None


def open_source(source: str, options: Options) -> Scene:
    """A built-in name wins over a file, which `./name` still reaches."""
    path = Path(source)
    if source in DATASETS:
        task = None if THRESHOLD.key in options.settings else options.task
        data = _as_asked(named_dataset(source, task), options)
        return apply_options(suggested(new_scene(data, options.model)), options)
    if is_lesson(source):
        return adjusted(first_scene(source), options)
    if is_scene_file(path):
        return adjusted(load_scene(path), options)
    exists = os.path.exists(path)  # noqa: PTH110 (Path.exists raises on a name that is too long)
    if not path.suffix and len(path.parts) == 1 and not exists:
        raise InputError(f"“{source}” is not a file or a built-in name. See `ml-explorer list`.")
    return scene_from_table(read_table(path, options.layout), options)


def scene_from_table(table: Table, options: Options) -> Scene:
    data = _from_table(table, options, _threshold(options))
    return apply_options(new_scene(data, options.model), options)


def apply_options(scene: Scene, options: Options) -> Scene:
    if options.seed is not None:
        scene = scene.with_seed(options.seed)
    scene = scene.configured(options.settings)
    for setting, methods in NEEDS_AN_OPTIMIZER.items():
        asked = setting.key in options.settings and scene.settings[setting] is not None
        if asked and not setting.applies(scene.settings):
            method = scene.settings[recipe.OPTIMIZER]
            raise InputError(
                f"{setting.key} means nothing to {method}. Set optimizer to {', '.join(methods)}."
            )
    return scene


def adjusted(scene: Scene, options: Options) -> Scene:
    """A saved scene under other options is another run, so it starts afresh."""
    if options == Options(layout=options.layout):
        return scene
    data = _as_asked(scene.data, options)
    if data is not scene.data:
        scene = with_dataset(scene, data)
    if options.model not in (None, scene.model):
        scene = scene.with_model(str(options.model))
    return apply_options(replace(scene, resume=None, step=None), options)


def _as_asked(data: Dataset, options: Options) -> Dataset:
    """The same points, for the model's task and in the chosen columns."""
    threshold = _threshold(options)
    is_cut = data.task is Task.CLASSIFY and data.threshold is not None
    if threshold is not None and data.values is not None and not is_cut:
        data = replace(with_threshold(data, threshold), sample=None)
    data = for_task(data, options.task or data.task)
    if not options.names_columns:
        return data
    target = options.target or (None if data.task is Task.PROJECT else data.target_name)
    if threshold is None and not options.target and data.task is not Task.REGRESS:
        threshold = data.threshold
    return _from_table(data.table or table_of(data), replace(options, target=target), threshold)


def _threshold(options: Options) -> float | None:
    if THRESHOLD.key not in options.settings:
        return None
    if options.task not in (None, Task.CLASSIFY):
        raise InputError(f"threshold makes classes, and {options.model} does not classify.")
    return THRESHOLD.parse(options.settings[THRESHOLD.key])


def _from_table(table: Table, options: Options, threshold: float | None) -> Dataset:
    choice = resolve_choice(table, options.task, options.features, options.target, threshold)
    return to_dataset(table, choice, threshold)
