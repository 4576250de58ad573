"""Turns a source and some options, from the command line or from Python, into a scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer.data import edits
from explorer.data.dataset import Dataset, Task
from explorer.data.errors import InputError
from explorer.data.tables.choose import resolve_choice, table_of, to_dataset
from explorer.data.tables.read import read_table
from explorer.data.tables.table import ReadOptions, Table
from explorer.learn import recipe
from explorer.learn.models import model_named
from explorer.scene.data_settings import THRESHOLD
from explorer.scene.file import is_scene_file, load_scene
from explorer.scene.lessons import first_scene, is_lesson
from explorer.scene.scene import Scene
from explorer.scene.sources import DATASETS, named_dataset, new_scene, suggested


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
        wants_classes = THRESHOLD.key in options.settings
        data = named_dataset(source, options.task or (Task.CLASSIFY if wants_classes else None))
        return apply_options(
            suggested(new_scene(_with_columns(data, options), options.model)), options
        )
    if is_lesson(source):
        return adjusted(first_scene(source), options)
    if is_scene_file(path):
        return adjusted(load_scene(path), options)
    if not path.suffix and len(path.parts) == 1 and not path.exists():
        raise InputError(f"“{source}” is not a file or a built-in name. See `ml-explorer list`.")
    return scene_from_table(read_table(path, options.layout), options)


def scene_from_table(table: Table, options: Options) -> Scene:
    return apply_options(new_scene(_from_table(table, options), options.model), options)


def apply_options(scene: Scene, options: Options) -> Scene:
    if options.seed is not None:
        scene = scene.with_seed(options.seed)
    scene = scene.configured(options.settings)
    if recipe.BATCH_SIZE.key in options.settings and not recipe.BATCH_SIZE.applies(scene.settings):
        methods = ", ".join(recipe.BATCHED)
        raise InputError(f"batch-size needs an optimizer that draws batches: {methods}.")
    return scene


def adjusted(scene: Scene, options: Options) -> Scene:
    """A saved scene under other options is another run, so it starts afresh."""
    if options == Options():
        return scene
    data = _with_columns(edits.for_task(scene.data, options.task or scene.data.task), options)
    if data is not scene.data:
        scene = replace(new_scene(data), seed=scene.seed)
    if options.model not in (None, scene.model):
        scene = scene.with_model(str(options.model))
    return apply_options(replace(scene, resume=None, step=None), options)


def _with_columns(data: Dataset, options: Options) -> Dataset:
    if not options.names_columns:
        return data
    target = options.target or (None if data.task is Task.PROJECT else data.target_name)
    threshold = None if options.target else data.threshold
    return _from_table(data.table or table_of(data), replace(options, target=target), threshold)


def _from_table(table: Table, options: Options, threshold: float | None = None) -> Dataset:
    if THRESHOLD.key in options.settings:
        if options.task not in (None, Task.CLASSIFY):
            raise InputError(f"threshold makes classes, and {options.model} does not classify.")
        threshold = THRESHOLD.parse(options.settings[THRESHOLD.key])
    choice = resolve_choice(table, options.task, options.features, options.target, threshold)
    return to_dataset(table, choice, threshold)
