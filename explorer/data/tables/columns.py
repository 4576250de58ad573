"""Decides whether a column holds numbers or text, and reads it as such."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.tables.cells import (
    from_plain_text,
    is_missing,
    is_missing_number,
    parse_number,
)
from explorer.data.tables.grid import JOINT, Pieces
from explorer.data.tables.table import Column
from explorer.data.tables.wording import listed, quoted

_MARK_SAMPLE = 30
_DIGIT = re.compile(r"[\d∞]|inf", re.I)
_TYPO_SHARE = 0.2  # with more words than this among the numbers, they are no slips


@dataclass
class MarkEvidence:
    """What a column's cells say about the decimal mark."""

    votes: Counter[str] = field(default_factory=Counter)
    doubtful: dict[str, str] = field(default_factory=dict)  # a cell such as 1,234 for each mark


def weigh_marks(pieces: Pieces) -> MarkEvidence:
    evidence = MarkEvidence()
    for mark in ".,":
        for cell in islice(_cells_with(mark, pieces), _MARK_SAMPLE):
            point, comma = parse_number(cell, "."), parse_number(cell, ",")
            if point and comma:
                evidence.doubtful.setdefault(mark, cell)
            elif point or comma:
                evidence.votes["." if point else ","] += 1
    return evidence


def _cells_with(mark: str, pieces: Pieces) -> Iterator[str]:
    for piece in pieces:
        if mark in piece:
            yield from (cell for cell in piece.split(JOINT) if mark in cell)


def is_empty(pieces: Pieces) -> bool:
    return not any(piece.replace(JOINT, "").strip() for piece in pieces)


def read_column(
    name: str, pieces: Pieces, decimal: str, tick: Callable[[], object]
) -> tuple[Column, list[str]]:
    """Returns the column, and notes on whatever in it was not taken literally."""
    reader = _NumberReader(decimal)
    parts = []
    for piece in pieces:
        tick()
        parts.append(reader.read(piece))
    numbers = reader.settle_unit(np.concatenate(parts))
    count = int(np.count_nonzero(~np.isnan(numbers)))
    words = len(numbers) - count - reader.marks.total()
    if words == 0 and (count or all(map(is_missing, reader.marks))):
        return Column(name, "number", numbers), reader.notes(name)

    has_typos = count > words and (words <= 2 or words <= _TYPO_SHARE * (count + words))
    texts = _Texts(is_missing_number if has_typos else is_missing)
    cells: list[str] = []
    for piece in pieces:
        tick()
        cells += map(texts.__getitem__, piece.split(JOINT))
    notes = _missing_note(name, [cell for cell, text in texts.items() if not text])
    if any("\n" in piece for piece in pieces):
        notes.append(f"Some quoted cells of {quoted(name)} run over several lines.")
    return Column(name, "text", numbers, tuple(cells), has_typos=has_typos), notes


class _Texts(dict[str, str]):
    """Tidies each distinct cell once, so that equal cells also share one string."""

    def __init__(self, missing: Callable[[str], bool]) -> None:
        self.missing = missing

    def __missing__(self, cell: str) -> str:
        self[cell] = "" if self.missing(cell) else from_plain_text(cell.strip())
        return self[cell]


class _NumberReader:
    """Reads a column piece by piece, and remembers the liberties that it took."""

    def __init__(self, decimal: str) -> None:
        self.decimal = decimal
        self.marks: Counter[str] = Counter()  # for a missing value
        self.rows_with_unit: dict[str, list[int]] = {}
        self.respelled: dict[str, tuple[str, float]] = {}  # an example of each kind
        self.unit = ""
        self.rows = 0

    def read(self, piece: str) -> Floats:
        numbers = self._read_plain(piece)
        if numbers is None:
            numbers = self._read_spelled(piece.split(JOINT), bool(_DIGIT.search(piece)))
        self.rows += len(numbers)
        return numbers

    def _read_plain(self, piece: str) -> Floats | None:
        # float() would take 1_000, and "nan" has to be counted as a mark.
        if "_" in piece or "n" in piece or "N" in piece or (self.decimal == "," and "." in piece):
            return None
        cells = piece.replace(self.decimal, ".").split(JOINT)
        try:
            return np.fromiter(map(float, cells), float, len(cells))
        except ValueError:
            return None

    def _read_spelled(self, cells: list[str], has_digits: bool) -> Floats:
        values = dict.fromkeys(cells, np.nan)
        units, marks = {}, set()
        for cell in values:
            if self.decimal == "." and cell[-1:].isdigit() and "_" not in cell:
                try:
                    values[cell] = float(cell)
                    continue
                except ValueError:
                    pass
            if is_missing_number(cell):
                marks.add(cell)
            elif has_digits and (number := parse_number(cell, self.decimal)):
                values[cell] = number.value
                if number.unit:
                    units[cell] = number.unit
                if number.grouped:
                    self.respelled.setdefault("grouped", (cell, number.value))
                if cell.strip().endswith((")", "-")):
                    self.respelled.setdefault("negative", (cell, number.value))
        if marks:
            self.marks.update(cell for cell in cells if cell in marks)
        if units:
            for row, cell in enumerate(cells, self.rows):
                if cell in units:
                    self.rows_with_unit.setdefault(units[cell], []).append(row)
        return np.fromiter(map(values.__getitem__, cells), float, len(cells))

    def settle_unit(self, numbers: Floats) -> Floats:
        """Letters after most of the numbers are their unit. After a few, as in 4o, a typo."""
        count = np.count_nonzero(~np.isnan(numbers))
        for unit, rows in self.rows_with_unit.items():
            if 2 * len(rows) > count:
                self.unit = unit
            else:
                numbers[rows] = np.nan
        return numbers

    def notes(self, name: str) -> list[str]:
        notes = _missing_note(name, list(self.marks))
        if self.unit:
            notes.append(f"Left the unit {quoted(self.unit)} off the numbers in {quoted(name)}.")
        for cell, value in self.respelled.values():
            notes.append(f"In {quoted(name)}, read {quoted(cell)} as {value:.15g}, and so on.")
        return notes


def _missing_note(name: str, cells: list[str]) -> list[str]:
    marks = sorted({cell.strip() for cell in cells} - {""})
    return [f"In {quoted(name)}, took {listed(marks)} to mean a missing value."] if marks else []
