"""Splits text into rows of cells, and finds the separator that does it best."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from explorer.data.dataset import MAX_COLUMNS
from explorer.data.errors import InputError
from explorer.data.tables.cells import is_number
from explorer.data.tables.limits import check_lines
from explorer.data.tables.table import SEPARATORS, Progress

Row = tuple[int, list[str]]  # the line's number, and its cells

BLANKS, GAPS = SEPARATORS["blanks"], SEPARATORS["gaps"]
_BLOCK = 2**17  # characters handled in one call, so that other threads get their turn
_LONGEST_LINE = 2**20
_SAMPLE_LINES, _SAMPLE_CELLS = 200, 40
_LINE_END = re.compile(r"\r\n?|\n")
_GAP = re.compile(r"\s{2,}|\t")
_COMMENT = re.compile(r"\s*(#|%|//)(\s|#|%|$)")
_INVISIBLE = re.compile("[\0\x1a\ufeff\u200b]")


def lines_of(text: str, progress: Progress) -> Iterator[str]:
    start = 0
    while start < len(text):
        progress(start / len(text))
        line_end = _LINE_END.search(text, start + _BLOCK, start + _LONGEST_LINE)
        if line_end is None and len(text) > start + _LONGEST_LINE:
            raise InputError(f"A line is far too long; the limit is {MAX_COLUMNS:,} columns.")
        end = line_end.end() if line_end else len(text)
        yield from io.StringIO(_INVISIBLE.sub("", text[start:end]), newline=None)
        start = end


def split_rows(lines: Iterable[str], separator: str, quote: str = '"') -> Iterator[Row]:
    ran_out = False

    def prepared() -> Iterator[str]:
        nonlocal ran_out
        for line in lines:
            if '"' in line and _COMMENT.match(line):  # a comment's quotes needn't pair up
                line = line.replace('"', "")
            if separator == BLANKS:
                line = " ".join(line.split())
            elif separator == GAPS:
                line = _GAP.sub("\t", line.strip())
            yield line
        ran_out = True

    delimiter = "\t" if separator == GAPS else separator
    reader = csv.reader(prepared(), delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if ran_out:  # the reader looks past a line only while it is inside quotes
                raise csv.Error
            yield number, cells
            number = reader.line_num + 1
            check_lines(number)
    except csv.Error:
        raise InputError(
            f"Line {number} opens a quotation mark that never closes, or has a cell that is far "
            "too long. Correct that line."
        ) from None


class _Fit(NamedTuple):
    """How well a separator splits a sample of lines."""

    separator: str
    agreement: float  # the share of rows that have the usual number of cells
    numbers: float  # in a usual row
    purity: float  # the share of such a row's cells that are numbers

    @property
    def score(self) -> float:
        return self.agreement * (self.numbers + 0.5)


def guess_separator(lines: Iterable[str]) -> str:
    content = (line for line in islice(lines, 10_000) if line.strip() and not _COMMENT.match(line))
    sample = [line[:20_000] for line in islice(content, _SAMPLE_LINES)]
    if _is_one_column_of_decimal_commas(sample):
        return ";"
    mark = max((_fit(sample, separator) for separator in "\t;|,"), key=lambda fit: fit.score)
    blank = max(_fit(sample, BLANKS), _fit(sample, GAPS), key=lambda fit: fit.score)
    # Text is full of blanks, so they separate only where they do plainly better.
    if mark.agreement < 0.5:
        blanks_win = blank.agreement > max(mark.agreement, 0.5) and blank.numbers > 0
    else:
        blanks_win = blank.agreement >= mark.agreement and blank.purity > mark.purity
    if blanks_win:
        return blank.separator
    return mark.separator if mark.agreement else ","


def _is_one_column_of_decimal_commas(sample: list[str]) -> bool:
    return (
        len(sample) > 1
        and "," not in sample[0]
        and any("," in line for line in sample)
        and all(re.fullmatch(r"[-+]?\d+(,\d+)?", line.strip()) for line in sample[1:])
    )


def _fit(sample: list[str], separator: str) -> _Fit:
    rows = []
    try:
        for _, cells in split_rows(sample, separator):
            rows.append(cells)
    except InputError:
        pass  # the sample may end inside quotes; the rows before them are enough
    widths = Counter(len(cells) for cells in reversed(rows) if len(cells) > 1)
    if not widths:
        return _Fit(separator, 0, 0, 0)
    width, agreeing = widths.most_common(1)[0]
    usual = [cells[:_SAMPLE_CELLS] for cells in rows if len(cells) == width][-20:]
    filled = [cell for cells in usual for cell in cells if cell.strip()]
    numbers = sum(map(is_number, filled))
    return _Fit(separator, agreeing / len(rows), numbers / len(usual), numbers / (len(filled) or 1))
