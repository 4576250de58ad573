"""A table that has been read: named columns of numbers or of text."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from explorer.data.arrays import Floats, Ints, Mask

Progress = Callable[[float], object]  # told the fraction done; it may raise to cancel

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "blanks": " ", "gaps": "  "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    """How a file is laid out. Whatever is None is guessed."""

    separator: str | None = None  # one character, or a key or value of SEPARATORS
    header_row: int | None = None  # counts from 1; 0 is no header
    decimal: str | None = None  # a key or value of DECIMAL_MARKS
    sheet: str | None = None  # a name, or a position from 1


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Literal["number", "text"]
    numbers: Floats  # NaN where the cell is missing or is no number
    texts: tuple[str, ...] = ()  # for a column of text; "" where the cell is missing
    named: bool = True  # False if the name is one that we made up
    has_typos: bool = False  # text only because of a few cells among the numbers

    def __post_init__(self) -> None:
        self.numbers.setflags(write=False)

    @cached_property
    def is_missing(self) -> Mask:
        if self.kind == "number":
            return np.isnan(self.numbers)
        return np.array([not text for text in self.texts], dtype=bool)

    @property
    def missing(self) -> int:
        return int(self.is_missing.sum())

    @property
    def meant_as_numbers(self) -> bool:
        return self.kind == "number" or self.has_typos

    @property
    def first_word(self) -> int:
        """The first row of a column of text that is neither a number nor missing."""
        return int(np.argmax(np.isnan(self.numbers) & ~self.is_missing))

    @property
    def counts_rows(self) -> bool:
        """Whether it holds a different whole number in every row."""
        whole = np.all(self.numbers == np.round(self.numbers))
        return bool(whole) and len(np.unique(self.numbers)) == len(self.numbers)

    def cell(self, row: int) -> str:
        return self.texts[row] if self.kind == "text" else number_text(self.numbers[row])


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: Ints  # where each row stands in its source, counting from 1
    notes: tuple[str, ...] = ()  # sentences on everything dropped, merged or retyped
    layout: ReadOptions = ReadOptions()
    sheet_names: tuple[str, ...] = ()
    marked_target: int | None = None  # the column that the source itself calls the target

    @property
    def rows(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def has_header(self) -> bool:
        return any(column.named for column in self.columns)

    def is_row_numbers(self, position: int) -> bool:
        """R and pandas save their row numbers as a first column with no name."""
        unnamed = not any(column.named for column in self.columns[: position + 1])
        return unnamed and bool(self.layout.header_row) and self.columns[position].counts_rows

    def place(self, row: int) -> str:
        """Where a user would look for the row, such as "line 7"."""
        return f"{'line' if self.layout.separator else 'row'} {self.lines[row]}"


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number, or "" for a missing one."""
    return "" if value != value else repr(float(value) + 0.0).removesuffix(".0")
