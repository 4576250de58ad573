"""Writes CSV in which text stays text, in a spreadsheet and in our own reader."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.tables.cells import as_plain_text, is_number
from explorer.data.tables.from_memory import table_of
from explorer.data.tables.points import ROLE_HEADER, ROLE_NAMES
from explorer.data.tables.table import number_text

# Spreadsheets in many countries split at semicolons, even inside our quotes.
_FORMULA_AFTER_BREAK = re.compile(r"(?<=[;\t\r\n])(?=[\s\"]*[=+@-])")


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Numbers keep their full precision; None and NaN become empty cells."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow("'" + name if is_number(name) else _cell(name) for name in header)
    writer.writerows(map(_cell, row) for row in rows)
    return output.getvalue()


def points_csv(data: Dataset) -> str:
    """The features, the target and each point's role."""
    table = table_of(data)
    columns: list[Sequence[object]] = [
        column.texts if column.kind == "text" else column.numbers.tolist()
        for column in table.columns
    ]
    roles = [ROLE_NAMES[role] for role in data.roles.tolist()]
    return to_csv([*table.names, ROLE_HEADER], zip(*columns, roles, strict=True))


def _cell(value: object) -> str:
    if isinstance(value, float | np.floating):
        return number_text(float(value))
    if value is None:
        return ""
    return _FORMULA_AFTER_BREAK.sub("'", as_plain_text(str(value).replace("\r", "\n")))
