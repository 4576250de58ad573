"""Edits: each takes a dataset and returns a new one."""

from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_MAGNITUDE,
    MAX_ROWS,
    UNNAMED_CLASSES,
    Dataset,
    Role,
    Task,
)
from explorer.data.errors import InputError
from explorer.data.split import roles_for_new_points
from explorer.data.threshold import with_threshold


def add_points(data: Dataset, x: Floats, label: int = 0, values: Floats | None = None) -> Dataset:
    count = len(x)
    most = min(MAX_ROWS, MAX_CELLS // data.dimensions)
    if len(data) + count > most:
        raise InputError(f"This dataset can hold {most:,} points at most.")
    _check_magnitude(data, x, values)
    data = _without_threshold(data)
    return replace(
        data,
        x=np.vstack([data.x, x]),
        labels=np.append(data.labels, np.full(count, label)),
        values=None if values is None else np.append(data.t, values),
        roles=np.append(data.roles, roles_for_new_points(data, label, count)),
        role_by_hand=np.append(data.role_by_hand, np.zeros(count, bool)),
        edited=True,
    )


def remove_points(data: Dataset, rows: Ints) -> Dataset:
    kept = np.ones(len(data), bool)
    kept[rows] = False
    return replace(
        data,
        x=data.x.compress(kept, axis=0),
        labels=data.labels[kept],
        values=None if data.values is None else data.values[kept],
        roles=data.roles[kept],
        role_by_hand=data.role_by_hand[kept],
        edited=True,
    )


def clear(data: Dataset) -> Dataset:
    empty = remove_points(data, np.arange(len(data)))
    return replace(empty, name="Drawn", sample=None, skipped_rows=0, notes=())


def move_points(data: Dataset, rows: Ints, shift: Floats, target_shift: float = 0.0) -> Dataset:
    x, values = data.x.copy(), data.values
    x[rows] += shift
    if target_shift:
        values = data.t.copy()
        values[rows] += target_shift
    _check_magnitude(data, x[rows], None if values is None else values[rows])
    return replace(data, x=x, values=values, edited=True)


def relabel(data: Dataset, rows: Ints, label: int) -> Dataset:
    labels = data.labels.copy()
    labels[rows] = label
    return replace(_without_threshold(data), labels=labels, edited=True)


def set_role(data: Dataset, rows: Ints, role: Role) -> Dataset:
    roles, by_hand = data.roles.copy(), data.role_by_hand.copy()
    roles[rows], by_hand[rows] = role, True
    return replace(data, roles=roles, role_by_hand=by_hand, edited=True)


def add_class(data: Dataset) -> Dataset:
    if len(data.class_names) >= MAX_CLASSES:
        raise InputError(f"There can be {MAX_CLASSES} classes at most.")
    name = next(letter for letter in ascii_uppercase if letter not in data.class_names)
    return replace(_without_threshold(data), class_names=(*data.class_names, name), edited=True)


def rename_class(data: Dataset, label: int, name: str) -> Dataset:
    name = " ".join(name.split())
    names = list(data.class_names)
    if not name:
        raise InputError("A class needs a name.")
    if name in names[:label] + names[label + 1 :]:
        raise InputError(f"Another class is already named “{name}”.")
    names[label] = name
    return replace(data, class_names=tuple(names), edited=True)


def stretch(data: Dataset, factor: float) -> Dataset:
    """Measures the first feature in another unit."""
    x = data.x.copy()
    x[:, 0] *= factor / data.stretch
    return replace(data, x=x, stretch=factor)


def for_task(data: Dataset, task: Task) -> Dataset:
    """The same points, read for another task. Changing back gives what was there before."""
    if task is data.task:
        return data
    if task is Task.REGRESS:
        return _for_regression(data)
    if data.task is Task.REGRESS:
        data = _after_regression(data)
    if task is Task.CLASSIFY and data.values is not None and len(data):
        return _with_classes(data)
    return replace(data, task=task)


def _for_regression(data: Dataset) -> Dataset:
    data = replace(data, task=Task.REGRESS, sample=None)
    if data.values is not None:
        return replace(data, labels=np.zeros_like(data.labels)) if data.from_table else data
    if data.dimensions == 1:
        return replace(data, values=data.labels.astype(float))
    *names, last = ("x", "t") if data.feature_names == ("x₁", "x₂") else data.feature_names
    return replace(
        data,
        x=data.x[:, :-1].copy(),
        values=data.x[:, -1].copy(),
        feature_names=tuple(names),
        target_name=last,
        resting_target=data.target_name,
    )


def _after_regression(data: Dataset) -> Dataset:
    """A table's own target stays one. Any other becomes a feature, so the picture stays."""
    if data.from_table and data.resting_target is None and _has_one_class(data):
        return data
    names = (*data.feature_names, data.target_name)
    return replace(
        data,
        x=np.column_stack([data.x, data.t]),
        values=None,
        feature_names=("x₁", "x₂") if names == ("x", "t") else names,
        target_name=data.resting_target or "t",
        resting_target=None,
        sample=None,
    )


def _with_classes(data: Dataset) -> Dataset:
    """A few whole numbers are classes already. Other targets are cut at their median."""
    if data.threshold is not None:
        return with_threshold(data, data.threshold)
    if not _has_one_class(data):
        return replace(data, task=Task.CLASSIFY)
    values, labels = np.unique(data.t, return_inverse=True)
    if 1 < len(values) <= MAX_CLASSES and (values == np.round(values)).all():
        named = len(data.class_names) == len(values) and data.class_names != UNNAMED_CLASSES
        names = data.class_names if named else tuple(f"{value:.0f}" for value in values + 0.0)
        return replace(data, task=Task.CLASSIFY, labels=labels, class_names=names)
    above_least = float(values[:2][-1])  # so that the lower class is not empty
    return with_threshold(data, max(float(np.median(data.t)), above_least))


def _check_magnitude(data: Dataset, x: Floats, values: Floats | None) -> None:
    unstretched = [x[:, 0] / data.stretch, x[:, 1:], () if values is None else values]
    if not all((np.abs(part) <= MAX_MAGNITUDE).all() for part in unstretched):
        raise InputError(f"Points must lie within ±{MAX_MAGNITUDE:g}. Zoom in.")


def _has_one_class(data: Dataset) -> bool:
    return bool(np.count_nonzero(data.class_counts) <= 1)


def _without_threshold(data: Dataset) -> Dataset:
    """A class given by hand has no number behind it, so the threshold can no longer be moved."""
    if data.task is Task.REGRESS or data.values is None:
        return data
    return replace(data, values=None, threshold=None)
