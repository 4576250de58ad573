"""Makes a scene from what a Python caller passes."""

from dataclasses import replace
from os import PathLike, fspath
from typing import Any

from explorer.data.dataset import Task
from explorer.data.errors import InputError
from explorer.data.tables.choose import table_from_arrays
from explorer.data.tables.table import Table
from explorer.scene.data_settings import THRESHOLD
from explorer.scene.opening import Options, adjusted, open_source, scene_from_table
from explorer.scene.scene import Scene
from explorer.scene.sources import EXAMPLES


def scene_from(X: Any, t: Any, options: Options) -> Scene:
    """With a data frame or a file, t may be the name of the target's column."""
    if isinstance(t, str):
        t, options = None, replace(options, target=t)
    if X is None or isinstance(X, Scene | str | PathLike):
        if t is not None:
            raise InputError("An array of targets needs an array of inputs beside it.")
        if isinstance(X, Scene):
            return adjusted(X, options)
        return open_source(
            EXAMPLES[options.task or Task.CLASSIFY] if X is None else fspath(X), options
        )
    table = table_from_arrays(X, t)
    if t is not None:
        features = table.names[:-1] if options.features is None else options.features
        options = replace(options, target=table.names[-1], features=features)
    elif options.target is None:
        if options.task not in (None, Task.PROJECT) or THRESHOLD.key in options.settings:
            raise InputError("This model needs targets: pass t, or the name of a column of X.")
        options = replace(options, model=options.model or "pca")
    return scene_from_table(table, options)


def queries_from(X: Any) -> Table:
    """A frame's columns are matched to the features by name, and an array's by position."""
    table = table_from_arrays(X)
    if hasattr(X, "columns"):
        return table
    return replace(table, columns=tuple(replace(column, named=False) for column in table.columns))


def task_for_estimator(estimator: Any, X: Any, t: Any, options: Options) -> Task:
    """scikit-learn's estimators say what they are. For any other, the targets decide."""
    kinds = {base.__name__ for base in type(estimator).__mro__}
    if "ClassifierMixin" in kinds:
        return Task.CLASSIFY
    if "RegressorMixin" in kinds:
        return Task.REGRESS
    cut = {key: value for key, value in options.settings.items() if key == THRESHOLD.key}
    options = replace(options, settings=cut)
    task = scene_from(X, t, options).data.task
    if task is Task.PROJECT:
        raise InputError("An estimator needs targets: pass t, or the name of a column of X.")
    return task
