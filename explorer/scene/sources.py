"""Makes scenes from datasets, and finds a dataset by its name."""

from dataclasses import replace

import numpy as np

from explorer.data import edits
from explorer.data.builtin import BUILTIN, load_builtin
from explorer.data.dataset import Dataset, Task
from explorer.data.generators import GENERATORS, default_sample, generate
from explorer.data.split import deal
from explorer.learn import recipe
from explorer.learn.model import Trait
from explorer.learn.models.pca import COMPONENTS, principal_axes
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay, View

DATASETS = (*GENERATORS, *BUILTIN)
EXAMPLES = {Task.CLASSIFY: "blobs", Task.REGRESS: "line", Task.PROJECT: "tilted"}
# Where a dataset needs more than a model's defaults, the window starts from these.
SUGGESTED = {
    ("spirals", "network"): {"hidden": "12,12,8", "optimizer": "adam", "steps": 3000},
}


def named_dataset(name: str, task: Task | None = None) -> Dataset:
    if name in BUILTIN:
        return load_builtin(name, task)
    data = generate(default_sample(name))
    return edits.for_task(data, task or data.task)


def usual_model(data: Dataset) -> str:
    if data.task is Task.CLASSIFY:
        return "softmax" if np.count_nonzero(data.class_counts) > 2 else "linear-classifier"
    return "linear-regression" if data.task is Task.REGRESS else "pca"


def new_scene(data: Dataset, model: str | None = None) -> Scene:
    return Scene(data, model or usual_model(data), view=_usual_view(data))


def opening_scene() -> Scene:
    """Few and separable points, so that the feasible region is large enough to see."""
    scene = new_scene(named_dataset("blobs")).configured({"optimizer": "sgd"})
    return replace(scene.viewed(upper="globe"), step=0)


def _usual_view(data: Dataset) -> View:
    if data.task is not Task.REGRESS and data.dimensions > 20:
        return View(components=True)
    for builtin in BUILTIN.values():
        if builtin.title == data.name and set(builtin.plot_columns) <= set(data.feature_names):
            across, up = (data.feature_names.index(name) for name in builtin.plot_columns)
            return View(axes=(across, up))
    return View()


def with_dataset(scene: Scene, data: Dataset) -> Scene:
    """Other points under the same model and settings, as far as those suit them."""
    too_many_classes = scene.has(Trait.MARGINS) and np.count_nonzero(data.class_counts) > 2
    if data.task is not scene.data.task or too_many_classes:
        fresh = new_scene(data)
    else:
        fresh = new_scene(data, scene.model).viewed(upper=scene.view.upper, lower=scene.view.lower)
        fresh = replace(fresh, chosen=scene.chosen)
    if data.from_table or scene.data.from_table:
        tied_to_scale = {recipe.STANDARDIZE.key, recipe.LEARNING_RATE.key, recipe.START.key}
        tied_to_scale |= {recipe.DEGREE.key, COMPONENTS.key}
        chosen = {key: value for key, value in fresh.chosen.items() if key not in tied_to_scale}
        fresh = replace(fresh, chosen=chosen)
    fresh = fresh.viewed(overlays=scene.view.overlays - {Overlay.TEST, Overlay.COLLAPSE})
    return suggested(replace(fresh, data=deal(data, scene.data.split, scene.seed), seed=scene.seed))


def suggested(scene: Scene) -> Scene:
    generator = scene.data.sample.generator if scene.data.sample else ""
    return scene.configured(SUGGESTED.get((generator, scene.model), {}))


def for_task(data: Dataset, task: Task) -> Dataset:
    """Where a built-in dataset has a customary threshold, its classes are cut there."""
    for builtin in BUILTIN.values():
        is_this = (builtin.title, builtin.target) == (data.name, data.target_name)
        if is_this and task is not data.task and data.threshold is None and data.values is not None:
            data = replace(data, threshold=builtin.threshold)
    return edits.for_task(data, task)


def with_task(scene: Scene, task: Task) -> Scene:
    """The user's own points come along. An untouched example gives way to that task's example."""
    data = scene.data
    if data.sample and not data.edited:
        return with_dataset(scene, named_dataset(EXAMPLES[task]))
    converted = for_task(data, task)
    fresh = replace(new_scene(converted), seed=scene.seed)
    return fresh if data.from_table else fresh.viewed(cameras=scene.view.cameras)


def with_components_as_data(scene: Scene) -> Scene:
    """Replaces the features by each point's coordinates along the kept components."""
    data = scene.data
    axes = principal_axes(data, scene.settings[recipe.STANDARDIZE])
    kept = axes.directions[: max(1, scene.settings[COMPONENTS])]
    projected = replace(
        data,
        x=axes.centred(data.x) @ kept.T,
        feature_names=tuple(f"PC{number + 1}" for number in range(len(kept))),
        name=f"{data.name}, projected",
        stretch=1.0,
        sample=None,
        table=None,
        edited=True,
    )
    if np.count_nonzero(data.class_counts) > 1:
        projected = edits.for_task(projected, Task.CLASSIFY)
    elif data.values is not None:
        projected = edits.for_task(projected, Task.REGRESS)
    return replace(new_scene(projected), seed=scene.seed)
