"""Gathers the rows under the header into columns of cells, leaving out what isn't data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from explorer.data.errors import InputError
from explorer.data.tables.cells import is_missing_number, is_number
from explorer.data.tables.delimited import Row
from explorer.data.tables.header import Head, filled, is_comment
from explorer.data.tables.limits import check_shape
from explorer.data.tables.wording import counted, located, quoted

# A column is kept as a few long strings, each a run of cells joined by this character.
# A string object for every cell would take twenty times the memory of the file.
JOINT = "\0"
Pieces = list[str]

_CHUNK_CELLS = 40_000
_FOOTER_ROWS = 6
_TOTAL = re.compile(
    r"(grand )?(totals?|totale?|sum|summe|somme|gesamt|mean|average|mittelwert|moyenne):?", re.I
)


@dataclass
class Grid:
    columns: list[Pieces] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def gather(rows: Iterable[Row], head: Head, aligned: bool) -> Grid:
    """In `aligned` text an empty cell leaves no trace, so a short row can't be placed."""
    width = _width(head)
    check_shape(0, width)
    grid = Grid([[] for _ in range(width)])
    skipped: dict[str, list[int]] = defaultdict(list)
    short: list[int] = []

    def keep(chunk: list[Row]) -> None:
        for line, cells in chunk:
            if len(cells) != width:
                if len(cells) < width and (aligned or len(cells) < _extent(head.names)):
                    short.append(line)
                _fit_to_width(line, cells, width, aligned)
        grid.lines.extend(line for line, _ in chunk)
        check_shape(len(grid.lines), width)
        for pieces, run in zip(
            grid.columns, zip(*(c for _, c in chunk), strict=True), strict=False
        ):
            pieces.append(JOINT.join(run))

    chunk: list[Row] = []
    chunk_rows = _FOOTER_ROWS * 2 + _CHUNK_CELLS // width
    for row in _data_rows(rows, head, skipped):
        chunk.append(row)
        if len(chunk) > chunk_rows:
            keep(chunk[:-_FOOTER_ROWS])
            del chunk[:-_FOOTER_ROWS]
    footer = _cut_footer(chunk, width, aligned)
    keep(chunk)

    for kind, lines in skipped.items():
        where = located(len(lines), f"line {lines[0]}")
        grid.notes.append(f"Skipped {counted(len(lines), kind)}, {where}.")
    for line, cells in footer:
        grid.notes.append(
            f"Skipped line {line}, under the data: {quoted(' '.join(cells).strip())}."
        )
    if short:
        grid.notes.append(
            f"Took the last cells of {counted(len(short), 'short row')} as missing, "
            f"{located(len(short), f'line {short[0]}')}."
        )
    return grid


def _extent(cells: list[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _width(head: Head) -> int:
    lengths = sorted(len(cells) for _, cells in head.body if cells and not is_comment(cells))
    return len(head.names) or (lengths[len(lengths) // 2] if lengths else 1)


def _data_rows(rows: Iterable[Row], head: Head, skipped: dict[str, list[int]]) -> Iterator[Row]:
    empty: list[int] = []  # told of only once data follows: nobody misses those at the end
    for row in rows:
        line, cells = row
        if cells == head.names and cells and not all(map(is_number, cells)):
            skipped["repeated header"].append(line)
        elif not (text := "".join(cells).strip()):
            empty.append(line)
        elif text[0] in "#%/" and is_comment(cells):
            skipped["comment"].append(line)
        elif not text.strip("-=_+:|`~ ") and len(text) > 1:
            skipped["ruled line"].append(line)
        else:
            if empty:
                skipped["empty row"] += empty
                empty = []
            yield row


def _fit_to_width(line: int, cells: list[str], width: int, aligned: bool) -> None:
    extra = [cell for cell in cells[width:] if cell.strip()]
    if extra:
        raise InputError(
            f"Line {line} has {_extent(cells):,} cells where the table has {width:,}, so "
            f"{quoted(extra[0])} has no column. Put quotes around a cell that holds the "
            "separator, or set --separator or --header-row."
        )
    if aligned:
        raise InputError(
            f"Line {line} has {counted(len(cells), 'cell')} where the table has {width:,}: "
            f"{quoted(' '.join(cells))}. Write ? for a missing value, or set --separator or "
            "--header-row."
        )
    cells[width:] = []
    cells.extend([""] * (width - len(cells)))


def _cut_footer(rows: list[Row], width: int, aligned: bool) -> list[Row]:
    """Takes totals and remarks off the end."""
    footer: list[Row] = []
    while len(rows) > 1 and len(footer) < _FOOTER_ROWS:
        cells = rows[-1][1]
        above = [earlier for _, earlier in rows[-200:-1]]
        if not (_is_total(cells, above) or _is_remark(cells, above, width, aligned)):
            break
        footer.insert(0, rows.pop())
    return footer


def _is_total(cells: list[str], above: list[list[str]]) -> bool:
    label = next((cell for cell in cells if cell.strip() and not is_number(cell)), "")
    # "Average" may be a class like any other, but then earlier rows have it too.
    is_class = any(label in earlier for earlier in above)
    stands_out = label == cells[0] or filled(cells) < filled(above[-1])
    return bool(_TOTAL.fullmatch(label.strip())) and stands_out and not is_class


def _is_remark(cells: list[str], above: list[list[str]], width: int, aligned: bool) -> bool:
    if width == 1 or is_number(cells[0]) or is_missing_number(cells[0]):
        return False
    if aligned:
        return len(cells) != width and sum(map(is_number, cells)) < len(cells) / 2
    return filled(cells) == 1 and (is_number(above[0][0]) or " " in cells[0].strip())
