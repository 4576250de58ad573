"""Measures a zipped workbook before it is opened.

The workbook library lays a sheet out as a full rectangle, so a tiny file with one far-off cell
would ask for more memory than there is, and that ends the process.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from explorer.data.errors import InputError
from explorer.data.tables.limits import MAX_LINES, MAX_TABLE_CELLS, check_bytes

_BLOCK = 2**18
_EXCEL_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]{0,99}>""")
_OPEN_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*)?>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")


def check_unpacked(content: bytes) -> Iterator[None]:
    """Yields between blocks, so that the caller can cancel."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        check_bytes(sum(member.file_size for member in members), "The unpacked workbook")
        for member in members:
            if member.filename.lower().endswith(".xml"):
                measure = _measure_open if member.filename == "content.xml" else _measure_excel
                with archive.open(member) as file:
                    yield from measure(_blocks(file))


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Cuts the XML between tags."""
    rest = b""
    while block := file.read(_BLOCK):
        whole, bracket, tail = (rest[-_BLOCK:] + block).rpartition(b"<")
        rest = bracket + tail
        yield whole


def _measure_excel(blocks: Iterator[bytes]) -> Iterator[None]:
    rows = columns = 0
    for block in blocks:
        if places := _EXCEL_CELL.findall(block):
            letters, digits = map(set, zip(*places, strict=True))
            rows = max(rows, *map(int, digits))
            columns = max(columns, *map(_column_number, letters))
            _check_extent(rows, columns)
        yield


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters.upper())))


def _measure_open(blocks: Iterator[bytes]) -> Iterator[None]:
    row = column = columns = 0
    for block in blocks:
        for tag, attributes in _OPEN_TAG.findall(block):
            repeats = int(match[1]) if (match := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = columns = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    columns = max(columns, column)
                    _check_extent(row, columns)
        yield


def _check_extent(rows: int, columns: int) -> None:
    if rows > MAX_LINES or rows * columns > MAX_TABLE_CELLS:
        raise InputError(
            f"A sheet reaches to row {rows:,} and column {columns:,}, which is past the limit. "
            "Delete the cells far from the table, or copy the table to a new workbook."
        )
