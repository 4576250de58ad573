"""Reads Weka's ARFF: declarations of the columns, then rows with commas between the cells."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from explorer.data.errors import InputError
from explorer.data.tables.delimited import Row, guess_separator, split_rows
from explorer.data.tables.limits import check_lines, check_shape

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.I)


def is_arff(lines: Iterable[str]) -> bool:
    for line in islice(lines, 10_000):
        if (text := line.strip()) and not text.startswith("%"):
            return text.lower().startswith(("@relation", "@attribute"))
    return False


def read_arff(lines: Iterator[str]) -> tuple[list[str], str, Iterator[Row]]:
    """Returns the columns' names, the separator and the rows."""
    names = []
    for number, line in enumerate(lines, 1):
        check_lines(number)
        if attribute := _ATTRIBUTE.match(line.strip()):
            names.append("".join(attribute.groups("")))
            check_shape(0, len(names))
        elif line.strip().lower().startswith("@data") and names:
            break
    else:
        raise InputError("This ARFF file has no data: it needs @attribute lines and then @data.")
    data = _data_lines(lines, number + 1)
    sample = list(islice(data, 200))
    separator = guess_separator(sample)
    quote = max("'\"", key="".join(sample).count)
    # Empty lines stand in for the declarations, so that every row keeps its line's number.
    return names, separator, split_rows(chain(repeat("", number), sample, data), separator, quote)


def _data_lines(lines: Iterator[str], start: int) -> Iterator[str]:
    for number, line in enumerate(lines, start):
        text = line.strip()
        if text.startswith("{"):
            raise InputError(
                f"Line {number} is in sparse ARFF, which can't be read. Save the data as CSV."
            )
        yield "" if text.startswith("%") else text.replace("\\'", "’")
