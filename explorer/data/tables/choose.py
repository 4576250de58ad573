"""Chooses a table's task, features and target: by guessing, or from what the user named."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.data.dataset import MAX_CLASSES, Task
from explorer.data.errors import InputError
from explorer.data.tables.cells import folded
from explorer.data.tables.from_memory import table_from_arrays, table_of
from explorer.data.tables.points import Choice, dataset_like, role_column, to_dataset
from explorer.data.tables.table import Column, Table
from explorer.data.tables.wording import listed, quoted

__all__ = [
    "Choice",
    "dataset_like",
    "guess_choice",
    "resolve_choice",
    "table_from_arrays",
    "table_of",
    "to_dataset",
]

_TARGET_NAMES = ("target", "label", "class", "species", "outcome")
_ID = re.compile(r"(?i:(.*[ _])?id|index|no\.?|nr\.?|#)|.*[a-z]I[dD]")


def guess_choice(table: Table) -> Choice:
    """Never refuses: what is wrong with the guess is for `to_dataset` to say."""
    numeric = [n for n in _numeric_columns(table) if not _is_id(table.columns[n])]
    target = _guess_target(table, numeric)
    features = tuple(n for n in numeric if n != target)
    if target is None or not features:
        return Choice(Task.PROJECT, tuple(numeric), None)
    return Choice(_task_for(table.columns[target]), features, target)


def resolve_choice(
    table: Table,
    task: Task | None = None,
    features: Sequence[str] | None = None,
    target: str | None = None,
    threshold: float | None = None,
) -> Choice:
    """Columns go by name in any letter case, or by position from 1. What is None has a default."""
    if task is None and features is None and target is None and threshold is None:
        return guess_choice(table)
    chosen = None if features is None else tuple(find_column(table, name) for name in features)
    if target is not None:
        position = find_column(table, target)
    elif task is Task.PROJECT:
        position = None
    elif task is None and threshold is None:
        position = guess_choice(table).target
        position = None if position in (chosen or ()) else position
    else:
        position = _last_column(table)

    if chosen is None:
        chosen = tuple(n for n in _numeric_columns(table) if n != position)
    if task is None and position is not None:
        task = Task.CLASSIFY if threshold is not None else _task_for(table.columns[position])
    return Choice(task or Task.PROJECT, chosen, position)


def find_column(table: Table, wanted: str) -> int:
    if wanted in table.names:
        return table.names.index(wanted)
    alike = [n for n, name in enumerate(table.names) if folded(name) == folded(wanted)]
    if len(alike) == 1:
        return alike[0]
    if re.fullmatch(r"[0-9]{1,9}", wanted.strip()) and 1 <= int(wanted) <= len(table.columns):
        return int(wanted) - 1
    raise InputError(
        f"There is no column {quoted(wanted)}. Give a position from 1 to {len(table.columns)}, "
        f"or one of {listed(table.names, 40)}."
    )


def _numeric_columns(table: Table) -> list[int]:
    """Those with a typo are among them, so that the typo is named and not passed over."""
    return [
        n
        for n, column in enumerate(table.columns)
        if column.meant_as_numbers and column.missing < table.rows and not table.is_row_numbers(n)
    ]


def _last_column(table: Table) -> int:
    last = len(table.columns) - 1
    return last - 1 if last > 0 and last == role_column(table) else last


def _guess_target(table: Table, numeric: list[int]) -> int | None:
    roles = role_column(table)
    usable = [
        n
        for n, column in enumerate(table.columns)
        if n in numeric or (n != roles and _could_be_classes(column))
    ]
    if table.marked_target in usable:
        return table.marked_target
    named = [n for n in usable if folded(table.names[n]) in _TARGET_NAMES]
    return (named or usable)[-1] if usable else None


def _is_id(column: Column) -> bool:
    return bool(_ID.fullmatch(column.name)) and column.counts_rows


def _could_be_classes(column: Column) -> bool:
    spellings = set(column.texts) - {""}
    few = len(spellings) <= 10 * MAX_CLASSES
    return few and 1 <= len(set(map(folded, spellings))) <= MAX_CLASSES


def _task_for(target: Column) -> Task:
    if not target.meant_as_numbers:
        return Task.CLASSIFY
    present = target.numbers[~np.isnan(target.numbers)]
    distinct = np.unique(present)
    repeated = len(distinct) == 2 or len(distinct) <= min(MAX_CLASSES, len(present) // 2)
    whole = bool(np.all(distinct == np.round(distinct)))
    return Task.CLASSIFY if repeated and whole else Task.REGRESS
