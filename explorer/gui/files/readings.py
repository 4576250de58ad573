"""The preview's slow work. Nothing here touches Qt, so it all runs in the background."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.data.dataset import Dataset, Task
from explorer.data.errors import InputError
from explorer.data.tables.choose import Choice, guess_choice, table_of, to_dataset
from explorer.data.tables.limits import MAX_BYTES
from explorer.data.tables.read import read_table, read_text
from explorer.data.tables.table import Progress, ReadOptions, Table
from explorer.data.tables.workbook import is_workbook, open_sheet


class Reading(NamedTuple):
    table: Table
    choice: Choice
    threshold: float | None = None


class Failure(NamedTuple):
    cause: str
    sheet_names: tuple[str, ...]  # another sheet may do better


def read_source(source: Path | str, options: ReadOptions, progress: Progress) -> Reading | Failure:
    """A file, or pasted text."""
    try:
        if isinstance(source, Path):
            table = read_table(source, options, progress)
        else:
            table = read_text(source, options=options, progress=progress)
    except InputError as error:
        return Failure(str(error), _sheet_names(source, progress))
    return Reading(table, guess_choice(table))


def _sheet_names(source: Path | str, progress: Progress) -> tuple[str, ...]:
    with suppress(OSError, ValueError, InputError):
        if isinstance(source, Path) and source.is_file() and source.stat().st_size <= MAX_BYTES:
            content = source.read_bytes()
            return open_sheet(content, None, progress).all_names if is_workbook(content) else ()
    return ()


def reading_of(data: Dataset, undo_edits: bool) -> Reading:
    """The table behind a dataset, with the columns that it uses now."""
    table = data.table if data.table and (undo_edits or not data.edited) else _as_table(data)
    positions = {name: position for position, name in enumerate(table.names)}
    if table is data.table:
        features = tuple(positions[name] for name in data.feature_names if name in positions)
        target = positions.get(data.target_name)
    else:
        features = tuple(range(data.dimensions))
        target = data.dimensions if len(table.columns) > data.dimensions else None
    return Reading(table, Choice(data.task, features, target), data.threshold)


def _as_table(data: Dataset) -> Table:
    """Where a threshold makes the classes, the target is the numbers behind them."""
    is_numeric = data.values is not None and (data.threshold is not None or not data.labels.any())
    return table_of(replace(data, task=Task.REGRESS) if is_numeric else data)


def carried_over(data: Dataset, table: Table, choice: Choice, threshold: float | None) -> Dataset:
    """Other columns of `data`. Where the table is of its own points, their history comes along."""
    chosen = to_dataset(table, choice, threshold)
    if table is data.table:
        return chosen
    if (choice.task, choice.target, threshold) == (data.task, data.dimensions, data.threshold):
        chosen = replace(chosen, labels=data.labels, class_names=data.class_names)
    return replace(
        chosen,
        stretch=data.stretch if choice.features[0] == 0 else 1.0,
        name=data.name,
        roles=data.roles,
        role_by_hand=data.role_by_hand,
        edited=data.edited,
        table=data.table or table,
        skipped_rows=data.skipped_rows,
        notes=data.notes,
    )
