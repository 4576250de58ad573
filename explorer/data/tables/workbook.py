"""Reads a sheet of an Excel or OpenDocument workbook as rows of cells."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from explorer.data.errors import InputError
from explorer.data.tables.cells import folded
from explorer.data.tables.delimited import Row
from explorer.data.tables.limits import check_lines, check_shape
from explorer.data.tables.table import Progress, number_text
from explorer.data.tables.wording import listed, quoted
from explorer.data.tables.workbook_size import check_unpacked

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CHUNK_CELLS = 10_000
_LOOKS_GROUPED = re.compile(r"-?\d{1,3}\.\d{3}")


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: tuple[str, ...]
    cells: "CalamineSheet"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def open_sheet(content: bytes, wanted: str | None, progress: Progress) -> Sheet:
    """With no sheet wanted, takes the first that holds a table, passing over notes and charts."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if content.startswith(_ZIP):
        for _ in _guarded(check_unpacked(content)):
            progress(0)
    with _refusing_damage():
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if not names:
        raise InputError("The workbook is empty: it has no sheet of cells.")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    fallback = None
    for name in [_find_sheet(names, wanted)] if wanted is not None else visible or names:
        progress(0)
        with _refusing_damage():
            sheet = Sheet(name, names, book.get_sheet_by_name(name, load_merged_cells=False))
            if _holds_table(sheet.cells):
                return sheet
        if fallback is None or not fallback.cells.height:
            fallback = sheet
    assert fallback is not None
    return fallback


def sheet_rows(sheet: Sheet, decimal: str, progress: Progress) -> Iterator[Row]:
    if sheet.cells.end is None:
        return
    last_row, _ = sheet.cells.end
    check_lines(last_row)
    check_shape(0, sheet.cells.width)
    rows = enumerate(sheet.cells.iter_rows(), 1)
    while True:
        with _refusing_damage():
            chunk = list(islice(rows, _CHUNK_CELLS // sheet.cells.width))
        if not chunk:
            return
        progress(min(chunk[0][0] / (last_row + 1), 1))
        for number, values in chunk:
            yield number, [_cell_text(value, decimal) for value in values]


def _guarded(steps: Iterator[None]) -> Iterator[None]:
    """Takes the steps one at a time, so that cancelling between them isn't taken for damage."""
    while True:
        with _refusing_damage():
            if not list(islice(steps, 1)):
                return
        yield


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust reader is no Exception
        raise InputError(
            "The file is damaged, has a password, or is not a workbook. "
            "Open it in a spreadsheet and save it again as .xlsx or CSV."
        ) from error


def _find_sheet(names: tuple[str, ...], wanted: str) -> str:
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    by_name = {folded(name): name for name in names}
    found = wanted if wanted in names else (by_position | by_name).get(folded(wanted))
    if found is None:
        raise InputError(f"There is no sheet {quoted(wanted)}. Set --sheet to {listed(names, 30)}.")
    return found


def _holds_table(cells: "CalamineSheet") -> bool:
    if cells.height < 2 or cells.width < 2:
        return False
    rows = cells.to_python(nrows=30)
    return sum(any(type(value) in (int, float) for value in row) for row in rows) >= 2


def _cell_text(value: object, decimal: str) -> str:
    if not isinstance(value, float):
        return str(value).replace("\0", "")
    text = number_text(value)
    # A stored number is never in doubt, so 1.234 must not look as if it had thousands.
    return (text + "0" if _LOOKS_GROUPED.fullmatch(text) else text).replace(".", decimal)
