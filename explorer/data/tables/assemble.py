"""Makes a Table of rows of cells, whatever kind of file they came from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from explorer.data.errors import InputError
from explorer.data.tables.cells import folded, from_plain_text
from explorer.data.tables.columns import MarkEvidence, is_empty, read_column, weigh_marks
from explorer.data.tables.delimited import BLANKS, GAPS, Row
from explorer.data.tables.grid import JOINT, Grid, gather
from explorer.data.tables.header import Head, find_head
from explorer.data.tables.limits import check_shape
from explorer.data.tables.table import Column, Progress, ReadOptions, Table
from explorer.data.tables.wording import counted, listed, quoted

READING_SHARE = 0.5  # of the progress bar; typing the columns takes the rest
_HEAD_ROWS = 200


def assemble(
    name: str,
    rows: Iterator[Row],
    layout: ReadOptions,
    progress: Progress,
    names: list[str] | None = None,
) -> Table:
    """`names` are given by formats that declare their columns apart from the rows."""
    top = _top_rows(rows, layout.header_row or 0)
    content = [row for row in top if "".join(row[1]).strip()]
    if not content:
        raise InputError(f"{quoted(name)} is empty: it has no rows of data.")
    head = Head(names, body=content) if names else find_head(content, layout.header_row)
    start = head.body[0][0] if head.body else top[-1][0] + 1
    body = chain((row for row in top if row[0] >= start), rows)
    grid = gather(body, head, aligned=layout.separator in (BLANKS, GAPS))
    if not grid.lines:
        raise InputError(
            f"{quoted(name)} has no rows of data under its header. "
            "If its first row is data, set --header-row 0."
        )

    notes = head.notes + grid.notes
    kept = _drop_empty_columns(grid, head, notes)
    given = [_tidy_name(head.names[n]) if head.names else "" for n in kept]
    titles = unique_names(given, notes)
    decimal, marks = _decimal_marks(grid, layout, notes, progress)

    columns = []
    ticks, pieces = count(), 2 * sum(map(len, grid.columns))

    def tick() -> None:
        progress(READING_SHARE + (1 - READING_SHARE) * next(ticks) / pieces)

    for title, named, cells, mark in zip(titles, given, grid.columns, marks, strict=True):
        column, column_notes = read_column(title, cells, mark, tick)
        columns.append(replace(column, named=bool(named)))
        notes += column_notes
        cells.clear()

    table = Table(
        name,
        tuple(columns),
        np.array(grid.lines),
        layout=replace(layout, header_row=head.line, decimal=decimal),
        marked_target=kept.index(head.marked_target) if head.marked_target in kept else None,
    )
    notes += [_mixed_note(table, column) for column in columns if _is_mixed(column)]
    if table.is_row_numbers(0):
        notes.append(
            "The first column holds row numbers, so it is no feature unless you choose it."
        )
    return replace(table, notes=tuple(notes))


def unique_names(given: Sequence[str], notes: list[str]) -> list[str]:
    """Makes up the names that are empty, and numbers those that come twice."""
    names: list[str] = []
    taken: set[str] = set()
    for position, original in enumerate(given, 1):
        name = base = original or f"column {position}"
        copies = count(2)
        while name in taken:
            name = f"{base} ({next(copies)})"
        if original and name != original:
            notes.append(f"Renamed column {position} to {quoted(name)}, as its name was taken.")
        taken.add(name)
        names.append(name)
    return names


def _top_rows(rows: Iterator[Row], header_row: int) -> list[Row]:
    top: list[Row] = []
    wanted = _HEAD_ROWS
    for line, cells in rows:
        has_content = bool("".join(cells).strip())
        if has_content:
            check_shape(0, sum(1 for cell in cells if cell))
        if has_content or line - header_row < 10 * _HEAD_ROWS:
            top.append((line, cells))
        wanted -= has_content and line > header_row
        if not wanted:
            break
    return top


def _tidy_name(cell: str) -> str:
    name = from_plain_text(" ".join(cell.split()))
    return "" if re.fullmatch(r"unnamed:\d+", folded(name)) else name  # pandas's word for none


def _drop_empty_columns(grid: Grid, head: Head, notes: list[str]) -> list[int]:
    """Returns the positions of the columns that are left."""
    empty = {n for n, pieces in enumerate(grid.columns) if is_empty(pieces)}
    if empty:
        names = [head.names[n] for n in sorted(empty) if head.names and head.names[n].strip()]
        which = f": {listed(names)}" if names else ""
        notes.append(f"Left out {counted(len(empty), 'empty column')}{which}.")
    kept = [n for n in range(len(grid.columns)) if n not in empty]
    grid.columns = [grid.columns[n] for n in kept]
    return kept


def _decimal_marks(
    grid: Grid, layout: ReadOptions, notes: list[str], progress: Progress
) -> tuple[str, list[str]]:
    """The table's mark, and each column's: one that can't tell for itself follows the others."""
    if layout.decimal:
        return layout.decimal, [layout.decimal] * len(grid.columns)
    evidence = []
    for pieces in grid.columns:
        progress(READING_SHARE)
        evidence.append(weigh_marks(pieces))
    votes = sum((column.votes for column in evidence), Counter[str]())
    if not votes:
        _settle_doubts(grid, evidence, layout, notes)
    usual = _leader(votes, ".")
    marks = [_leader(column.votes, usual) for column in evidence]
    if "," in marks:
        notes.append("Took the comma as the decimal mark (--decimal).")
    return usual, marks


def _leader(votes: Counter[str], tie: str) -> str:
    return tie if votes["."] == votes[","] else max(".,", key=votes.__getitem__)


def _settle_doubts(
    grid: Grid, evidence: list[MarkEvidence], layout: ReadOptions, notes: list[str]
) -> None:
    """Nothing in the table shows whether 1,234 is above a thousand or below two."""
    for pieces, column in zip(grid.columns, evidence, strict=True):
        if (cell := column.doubtful.get(",")) and layout.separator != ",":
            row = JOINT.join(pieces).split(JOINT).index(cell)
            raise InputError(
                f"The comma in {quoted(cell)} on line {grid.lines[row]} could mark decimals or "
                "thousands. Set --decimal to comma, or to point if it marks thousands."
            )
    points = [column.doubtful["."] for column in evidence if "." in column.doubtful]
    if points and layout.separator == ";":
        notes.append(
            f"Took the point in {quoted(points[0])} as a decimal mark. "
            "If it marks thousands, set --decimal to comma."
        )


def _is_mixed(column: Column) -> bool:
    if column.kind == "number":
        return False
    numbers = np.count_nonzero(~np.isnan(column.numbers))
    return bool(2 * numbers >= len(column.numbers) - column.missing)


def _mixed_note(table: Table, column: Column) -> str:
    row = column.first_word
    return (
        f"Read {quoted(column.name)} as text, because {quoted(column.cell(row))} "
        f"on {table.place(row)} is not a number."
    )
