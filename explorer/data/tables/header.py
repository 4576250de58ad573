"""Finds where the table starts among a file's first rows, and which row names its columns."""

import re
from dataclasses import dataclass, field
from statistics import median_high

from explorer.data.errors import InputError
from explorer.data.tables.cells import is_bare_number, is_missing_number, is_number
from explorer.data.tables.delimited import Row
from explorer.data.tables.wording import counted, quoted

_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
_ORANGE_FLAG = re.compile(r"(class|meta|ignore|weight|[cmiw]|\S+=\S*)?")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]?|°.?|units?|(year|day|hour|minute|second|metre|meter|gram|degree)s?|percent"
    r"|deg|count|mph|rpm|lbs?|ft|in|min|h|USD|EUR"
    r"|[kMGcmµμn]?(m|g|s|l|L|Hz|V|A|W|Wh|J|N|Pa|K|mol)[²³23]?(/\w{1,3})?"
)
_COMMENT_MARK = re.compile(r"\s*(#+|%+|//)\s*")


@dataclass
class Head:
    """The top of a table, sorted out."""

    names: list[str] = field(default_factory=list)  # none without a header
    line: int = 0
    body: list[Row] = field(default_factory=list)
    marked_target: int | None = None
    notes: list[str] = field(default_factory=list)


def filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def is_comment(cells: list[str]) -> bool:
    """A colour such as #1f77b4 and an error such as #N/A are cells, so the rest must tell."""
    mark = _COMMENT_MARK.match(cells[0])
    if mark is None or is_missing_number(cells[0]):
        return False
    return mark.group()[-1].isspace() or cells[0] == "#" or not any(map(is_number, cells[1:]))


def find_head(rows: list[Row], header_row: int | None) -> Head:
    """Takes the first rows that are not empty."""
    shape = _Shape(rows)
    at = _guess_header(rows, shape) if header_row is None else _given_header(rows, header_row)
    if at is None:
        start = next((n for n, (_, cells) in enumerate(rows) if not shape.is_title(cells)), 0)
        head = Head(body=rows[start:])
        if header_row is None:
            head.notes.append("No header was found, so the columns are numbered (--header-row).")
    else:
        start = at
        head = Head(_without_comment_mark(rows[at][1], shape), rows[at][0], rows[at + 1 :])
        _drop_descriptions(head, shape)
        _allow_for_row_names(head)
    if start:
        title = quoted(" ".join(rows[0][1]).strip())
        head.notes.insert(0, f"Skipped {counted(start, 'line')} above the table, from {title}.")
    return head


class _Shape:
    """What a row of data looks like, judged by the later rows of the sample."""

    def __init__(self, rows: list[Row]) -> None:
        content = [cells for _, cells in rows if not is_comment(cells)] or [rows[-1][1]]
        later = content[len(content) // 2 :][-30:]
        self.filled = median_high(filled(cells) for cells in later)
        self.width = median_high(len(cells) for cells in later)
        self.numeric = [n for n in range(self.width) if _mostly_numbers(later, n)]

    def _numbers_and_words(self, cells: list[str]) -> tuple[int, int]:
        present = [cells[n] for n in self.numeric if n < len(cells)]
        present = [cell for cell in present if not is_missing_number(cell)]
        numbers = sum(map(is_number, present))
        return numbers, len(present) - numbers

    def is_data(self, cells: list[str]) -> bool:
        numbers, words = self._numbers_and_words(cells)
        return numbers > words and filled(cells) >= self.filled and not is_comment(cells)

    def could_be_names(self, cells: list[str]) -> bool:
        if filled(cells) < max(self.filled / 2, min(self.filled, 2)):
            return self.width == 2 and len(cells) == 2 and not cells[0].strip()
        numbers, words = self._numbers_and_words(cells)
        mistyped = numbers > 0 and all(cell.strip()[:1] in "-0123456789" for cell in cells[:2])
        return not self.numeric or (words >= max(numbers, 1) and not mistyped)

    def is_remark(self, cells: list[str]) -> bool:
        """A comment, unless it is a header whose first column is called "#"."""
        return is_comment(cells) and not (cells[0] == "#" and len(cells) == self.width)

    def is_title(self, cells: list[str]) -> bool:
        sparse = filled(cells) < self.filled and not is_number(cells[0])
        return is_comment(cells) or (sparse and not self._numbers_and_words(cells)[0])

    def is_units(self, cells: list[str]) -> bool:
        _, words = self._numbers_and_words(cells)
        units = (cells[n].strip() for n in self.numeric if n < len(cells))
        return words > 0 and all(_UNIT.fullmatch(unit) for unit in units)

    def is_orange_types(self, cells: list[str]) -> bool:
        types = [cells[n].strip() for n in self.numeric if n < len(cells)]
        # A discrete column may list its values in place of a type.
        known = [kind in _ORANGE_TYPES or " " in kind or not kind for kind in types]
        return all(known) and bool(_ORANGE_TYPES & set(types))


def _mostly_numbers(rows: list[list[str]], column: int) -> bool:
    present = [row[column] for row in rows if column < len(row)]
    present = [cell for cell in present if not is_missing_number(cell)]
    return bool(present) and 2 * sum(map(is_number, present)) >= len(present)


def _given_header(rows: list[Row], header_row: int) -> int | None:
    if header_row == 0:
        return None
    for at, (line, _) in enumerate(rows):
        if line == header_row:
            return at
    raise InputError(f"Row {header_row} is empty, so it can't be the header. Change --header-row.")


def _guess_header(rows: list[Row], shape: _Shape) -> int | None:
    first_data = next((n for n, (_, cells) in enumerate(rows) if shape.is_data(cells)), len(rows))
    candidates = [n for n in range(first_data) if shape.could_be_names(rows[n][1])]
    spoken = [n for n in candidates if not shape.is_remark(rows[n][1])]
    if not spoken:
        return _header_in_disguise(rows, first_data, shape)

    def rank(at: int) -> tuple[bool, int, int]:
        line, cells = rows[at]
        describes = at > spoken[0] and (shape.is_units(cells) or shape.is_orange_types(cells))
        # Of rows that look alike, the header is the first, or the one after an empty line.
        after_gap = bool(shape.numeric) and at > 0 and rows[at - 1][0] < line - 1
        misfit = abs(filled(cells) + (not cells[0].strip()) - max(shape.filled, shape.width))
        return not describes, -misfit, at if after_gap else -at

    return max(spoken, key=rank)


def _header_in_disguise(rows: list[Row], first_data: int, shape: _Shape) -> int | None:
    """NumPy writes its header as a comment; pandas numbers its columns; years head others."""
    above = rows[first_data - 1][1] if first_data else [""]
    if is_comment(above) and len(_without_comment_mark(above, shape)) == shape.width > 1:
        return first_data - 1
    cells = [cell.strip() for cell in rows[0][1]]
    counts = [int(cell) for cell in cells if re.fullmatch(r"[0-9]{1,4}", cell)]
    if len(rows) < 2 or len(counts) < (3 if cells[0] else 2) or len(counts) < len(cells) - 2:
        return None
    in_order = counts == list(range(counts[0], counts[0] + len(counts)))
    whole_below = all(cell.strip().isdigit() for cell in rows[1][1] if is_bare_number(cell))
    from_zero = counts[0] == 0 and not (cells[0] and whole_below)
    years = 1900 <= counts[0] <= 2100 and not is_number(cells[0])
    return 0 if in_order and (from_zero or years) else None


def _without_comment_mark(cells: list[str], shape: _Shape) -> list[str]:
    if cells[0] in ("#", "%") and len(cells) > shape.width:
        return cells[1:]
    return [re.sub(r"^\s*[#%] +(?!of\b)", "", cells[0]), *cells[1:]]


def _drop_descriptions(head: Head, shape: _Shape) -> None:
    """Units, or Orange's types and flags, may stand between the names and the data."""
    if len(head.body) < 2:
        return
    line, cells = head.body[0]
    if shape.is_orange_types(cells) and not shape.is_units(cells):
        del head.body[0]
        flags = [cell.strip() for cell in head.body[0][1]]
        if all(_ORANGE_FLAG.fullmatch(word) for flag in flags for word in flag.split()):
            del head.body[0]
            marked = (n for n, flag in enumerate(flags) if flag in ("class", "c"))
            head.marked_target = next(marked, None)
        head.notes.append("Skipped Orange's rows of types and flags under the header.")
    elif shape.is_units(cells):
        del head.body[0]
        head.notes.append(f"Skipped the units in row {line}: {quoted(' '.join(cells).strip())}.")


def _allow_for_row_names(head: Head) -> None:
    """R and pandas give the column of row names no cell in the header."""
    rows = [cells for _, cells in head.body if len(cells) > 1 and not is_comment(cells)]
    if not rows or any(len(cells) != len(head.names) + 1 for cells in rows):
        return
    firsts = [cells[0].strip() for cells in rows]
    are_names = len(set(firsts)) == len(firsts) and not any(map(is_number, firsts))
    counting = any(firsts == [str(n + one) for n in range(len(rows))] for one in (0, 1))
    if (are_names or counting) and any(cells[-1].strip() for cells in rows):
        head.names = ["", *head.names]
        head.notes.append(
            "The header is one name short, so the first column is taken as row names."
        )
