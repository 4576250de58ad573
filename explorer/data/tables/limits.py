"""Refuses what is too large, and says which limit it passed."""

from explorer.data.dataset import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from explorer.data.errors import InputError

MAX_BYTES = 64 * 2**20
MAX_LINES = 1_100_000  # empty ones included: a spreadsheet may save all its 1,048,576 rows
MAX_TABLE_CELLS = MAX_BYTES // 2  # all that a file can hold, at a digit and a separator each


def check_bytes(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} is larger than the limit of {MAX_BYTES // 2**20} MB.")


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table has more rows than the limit of {MAX_ROWS:,}.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_TABLE_CELLS:
        raise InputError(f"The table is past the limit of {MAX_CELLS:,} rows × features.")


def check_lines(lines: int) -> None:
    if lines > MAX_LINES:
        check_shape(lines, 0)
