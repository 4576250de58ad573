"""The way in: a file or pasted text becomes a Table, or an InputError says why it can't."""

import os
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

from explorer.data.errors import InputError
from explorer.data.tables.arff import is_arff, read_arff
from explorer.data.tables.assemble import READING_SHARE, assemble
from explorer.data.tables.delimited import guess_separator, lines_of, split_rows
from explorer.data.tables.limits import MAX_BYTES, check_bytes
from explorer.data.tables.table import DECIMAL_MARKS, SEPARATORS, Progress, ReadOptions, Table
from explorer.data.tables.wording import listed, quoted
from explorer.data.tables.workbook import is_workbook, open_sheet, sheet_rows

GUESS = ReadOptions()
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_ANY_NOISE = 100.0
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_EXCEL_HINT = re.compile(r'\ufeff?"?sep=(.)"?[\r\n]', re.I)
_DOCUMENT = re.compile(r'\s*(<[?!]?(xml|html|doctype|table)|%PDF|\{\\rtf|(\[\s*)?\{\s*")', re.I)


def read_table(
    path: str | os.PathLike[str], options: ReadOptions = GUESS, progress: Progress | None = None
) -> Table:
    """The file's content decides its format; its extension doesn't matter."""
    path = Path(path)
    progress = progress or _ignore
    content = _read_bytes(path)
    progress(0)
    if is_workbook(content):
        return _read_workbook(content, path.name, _checked(options), progress)
    text = _decode(content, path.name)
    del content
    return read_text(text, path.name, options, progress)


def read_text(
    text: str, name: str = "Pasted", options: ReadOptions = GUESS, progress: Progress | None = None
) -> Table:
    report = progress or _ignore
    options = replace(_checked(options), sheet=None)
    check_bytes(len(text), quoted(name))
    opening = text[:4000]
    if len(_CONTROL.findall(opening)) > 2 or _DOCUMENT.match(opening):
        raise _not_a_table(name)

    lines = lines_of(text, lambda done: report(done * READING_SHARE))
    names = None
    if is_arff(lines_of(text, _ignore)):
        names, separator, rows = read_arff(lines)
    else:
        if hint := _EXCEL_HINT.match(opening):
            next(lines)
            lines = chain([""], lines)
            options = _checked(replace(options, separator=options.separator or hint[1]))
        separator = options.separator or guess_separator(lines_of(text, _ignore))
        rows = split_rows(lines, separator)
    table = assemble(name, rows, replace(options, separator=separator), report, names)
    report(1)
    return table


def _read_workbook(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    sheet = open_sheet(content, options.sheet, progress)
    rows = sheet_rows(sheet, options.decimal or ".", lambda done: progress(done * READING_SHARE))
    table = assemble(name, rows, replace(options, separator=None, sheet=sheet.name), progress)
    notes = table.notes
    if options.sheet is None and len(sheet.all_names) > 1:
        others = [other for other in sheet.all_names if other != sheet.name]
        choice = f"Read the sheet {quoted(sheet.name)}, not {listed(others)} (--sheet)."
        notes = (choice, *notes)
    progress(1)
    return replace(table, notes=notes, sheet_names=sheet.all_names)


def _ignore(done: float) -> None:
    pass


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{quoted(str(path), 200)} is a folder. Choose a file in it.")
        check_bytes(path.stat().st_size, quoted(path.name))
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe has no size to ask for
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it is not a valid path"
        raise InputError(f"Can't read {quoted(str(path), 200)}: {reason}.") from error
    check_bytes(len(content), quoted(path.name))
    return content


def _decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Tables are mostly digits and punctuation, which the default threshold takes for noise.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=_ANY_NOISE)
    if not matches:
        raise _not_a_table(name)
    # Valid UTF-8 is no accident, however much its minus signs look like Windows letters.
    return str(min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset))


def _not_a_table(name: str) -> InputError:
    return InputError(
        f"{quoted(name)} is not a table that can be read. Save it as CSV (UTF-8) or as .xlsx."
    )


def _checked(options: ReadOptions) -> ReadOptions:
    """Turns words such as "tab" into the characters that they name."""
    separator, decimal = options.separator, options.decimal
    if separator is not None:
        words = SEPARATORS | {"space": " ", "pipe": "|", "\\t": "\t"}
        separator = words.get(separator.lower(), separator)
        if separator not in words.values() and (len(separator) != 1 or separator in '"\r\n\0'):
            raise InputError(
                f"{quoted(separator)} can't be the separator. Set --separator to one character, "
                f"or to one of {', '.join(SEPARATORS)}."
            )
    if decimal is not None:
        decimal = DECIMAL_MARKS.get(decimal.lower(), decimal)
        if decimal not in DECIMAL_MARKS.values():
            raise InputError(f"Set --decimal to point or comma, not {quoted(decimal)}.")
    if (options.header_row or 0) < 0:
        raise InputError("Set --header-row to a row counted from 1, or to 0 for no header.")
    return replace(options, separator=separator, decimal=decimal)
