"""Turns chosen columns into points: a dataset to train on, or queries to predict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.data.arrays import Floats, Mask
from explorer.data.dataset import (
    MAX_CELLS,
    MAX_CLASSES,
    MAX_MAGNITUDE,
    Dataset,
    Role,
    Task,
    make_dataset,
)
from explorer.data.errors import InputError
from explorer.data.tables.cells import folded
from explorer.data.tables.classes import classes_of
from explorer.data.tables.table import Column, Table
from explorer.data.tables.wording import counted, listed, located, quoted
from explorer.data.threshold import with_threshold

ROLE_HEADER = "role"
ROLE_NAMES = tuple(role.name.lower() for role in Role)


@dataclass(frozen=True)
class Choice:
    """Columns are positions in the table, from 0."""

    task: Task
    features: tuple[int, ...]
    target: int | None


def to_dataset(table: Table, choice: Choice, threshold: float | None = None) -> Dataset:
    """Leaves out the rows where a chosen column is missing."""
    _check_choice(table, choice, threshold)
    features = [table.columns[n] for n in choice.features]
    target = None if choice.target is None else table.columns[choice.target]
    numeric_target = choice.task is Task.REGRESS or threshold is not None
    for column in features:
        _check_numbers(table, column)
    if target is not None and (numeric_target or target.kind == "number"):
        _check_numbers(table, target)

    notes = list(table.notes)
    rows = _complete_rows(table, features if target is None else [*features, target], notes)
    data = make_dataset(
        choice.task,
        _matrix(features, rows),
        values=target.numbers[rows] if target and target.kind == "number" else None,
        feature_names=tuple(column.name for column in features),
        target_name=target.name if target else "t",
    )
    if threshold is not None:
        data = replace(with_threshold(data, threshold), task=choice.task)
    elif target is not None and _wants_classes(data):
        labels, names, merges = classes_of(target, rows)
        data = replace(data, labels=labels, class_names=names)
        notes += merges
    roles = role_column(table)
    if roles is not None and roles != choice.target:
        data = _with_roles(data, table.columns[roles], rows, notes)
    return replace(
        data,
        name=table.name,
        from_table=True,
        table=table,
        skipped_rows=table.rows - len(data),
        notes=tuple(notes),
    )


def dataset_like(table: Table, data: Dataset) -> tuple[Floats, Floats | None]:
    """The features of `data` for every row of `table`, and the targets if it has them.

    For classes, a target is an index into `data.class_names`, or -1 for a class that isn't there.
    A missing feature or target is NaN, so that answers stay beside their rows.
    """
    features, target = _matching_columns(table, data)
    for column in features:
        _check_numbers(table, column)
    x = _matrix(features, np.ones(table.rows, bool))
    if target is None or data.task is Task.PROJECT or target.missing == table.rows:
        return x, None
    if data.task is Task.REGRESS:
        _check_numbers(table, target)
        return x, target.numbers
    if data.threshold is not None and target.meant_as_numbers:
        _check_numbers(table, target)
        return x, np.where(target.is_missing, np.nan, target.numbers >= data.threshold)
    label_of = {folded(name): label for label, name in enumerate(data.class_names)}
    cells = map(target.cell, range(table.rows))
    return x, np.array(
        [label_of.get(folded(cell), -1) if cell else np.nan for cell in cells], float
    )


def role_column(table: Table) -> int | None:
    """Where our own export keeps each point's role."""
    last = table.columns[-1]
    is_roles = last.name.split(" (")[0] == ROLE_HEADER and last.kind == "text"
    return len(table.columns) - 1 if is_roles and set(last.texts) <= set(ROLE_NAMES) else None


def _check_choice(table: Table, choice: Choice, threshold: float | None) -> None:
    if not choice.features:
        raise InputError(
            f"There is no column of numbers to use as a feature. {quoted(table.name)} was read as "
            f"{listed(table.names)}; if that is wrong, set --separator or --header-row."
        )
    if choice.target is None and (choice.task is not Task.PROJECT or threshold is not None):
        raise InputError("Choose a column as the target (--target).")
    if choice.target in choice.features:
        raise InputError(
            f"{quoted(table.names[choice.target])} can't be both a feature and the target. "
            "Change --features or --target."
        )
    if len(set(choice.features)) < len(choice.features):
        twice = max(choice.features, key=choice.features.count)
        raise InputError(f"{quoted(table.names[twice])} is among the features twice.")
    if table.rows * len(choice.features) > MAX_CELLS:
        raise InputError(
            f"{table.rows:,} rows × {len(choice.features):,} features is past the limit of "
            f"{MAX_CELLS:,}. Choose fewer features."
        )
    if threshold is not None and not np.isfinite(threshold):
        raise InputError("The threshold must be a finite number.")
    if threshold is not None and choice.task is Task.REGRESS:
        raise InputError("A threshold makes two classes, so it needs a model that classifies.")


def _check_numbers(table: Table, column: Column) -> None:
    if column.kind == "text":
        row = column.first_word
        fix = "Correct it in the original, or choose" if column.has_typos else "Choose"
        raise InputError(
            f"{quoted(column.cell(row))} on {table.place(row)} is not a number, which "
            f"{quoted(column.name)} needs here. {fix} other columns (--features, --target)."
        )
    too_large = np.abs(column.numbers) > MAX_MAGNITUDE
    if too_large.any():
        row = int(np.argmax(too_large))
        raise InputError(
            f"{quoted(column.name)} is {column.cell(row)} on {table.place(row)}, but numbers must "
            f"lie within ±{MAX_MAGNITUDE:g}. Correct it, or leave the cell empty."
        )
    if 0 < np.nanmax(np.abs(column.numbers), initial=0) < 1 / MAX_MAGNITUDE:
        raise InputError(
            f"Every number in {quoted(column.name)} is within ±{1 / MAX_MAGNITUDE:g}, too small "
            "to square. Give it in a smaller unit."
        )


def _complete_rows(table: Table, columns: Sequence[Column], notes: list[str]) -> Mask:
    gappy = [column for column in columns if column.missing]
    rows = np.ones(table.rows, bool)
    for column in gappy:
        rows &= ~column.is_missing
    names = listed([column.name for column in gappy])
    if not rows.any():
        raise InputError(f"No rows are left: each lacks a value in {names}. Choose other columns.")
    if gappy:
        lost = int((~rows).sum())
        where = located(lost, table.place(int(np.argmin(rows))))
        notes.append(f"Left out {counted(lost, 'row')} with a missing value in {names}, {where}.")
    return rows


def _matrix(columns: Sequence[Column], rows: Mask) -> Floats:
    return np.array([column.numbers[rows] for column in columns]).T


def _wants_classes(data: Dataset) -> bool:
    if data.task is Task.PROJECT and data.values is not None:
        return len(np.unique(data.values)) <= MAX_CLASSES  # they only colour the points
    return data.task is not Task.REGRESS


def _with_roles(data: Dataset, column: Column, rows: Mask, notes: list[str]) -> Dataset:
    roles = np.array([ROLE_NAMES.index(text) for text in column.texts], np.int8)[rows]
    if not roles.any():
        return data
    notes.append(f"Took each point's role from the column {quoted(column.name)}.")
    return replace(data, roles=roles, role_by_hand=np.ones(len(data), bool))


def _matching_columns(table: Table, data: Dataset) -> tuple[list[Column], Column | None]:
    by_name = {folded(column.name): column for column in table.columns if column.named}
    by_name |= {column.name: column for column in table.columns if column.named}

    def named(name: str) -> Column | None:
        return by_name.get(name) or by_name.get(folded(name))

    features = [column for name in data.feature_names if (column := named(name))]
    if len(features) == data.dimensions:
        target = named(data.target_name)
        return features, None if target in features else target
    if table.has_header and data.table is not None and data.table.has_header:
        absent = [name for name in data.feature_names if not named(name)]
        raise InputError(
            f"{quoted(table.name)} has no column {listed(absent)}. It has {listed(table.names)}."
        )

    own = (*data.feature_names, data.target_name)
    source = data.table.names if data.table and set(own[:-1]) <= set(data.table.names) else own
    for names in (source, [name for name in source if name != data.target_name], own[:-1]):
        if len(names) == len(table.columns):
            by_position = dict(zip(names, table.columns, strict=True))
            features = [by_position[name] for name in data.feature_names]
            return features, by_position.get(data.target_name)
    raise InputError(
        f"{quoted(table.name)} has {counted(len(table.columns), 'column')}, but it needs the "
        f"{len(source)} of {quoted(data.name)}, with or without the target."
    )
