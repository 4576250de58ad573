"""What one cell says: a number however it is spelled, a missing value, or text."""

import re
import unicodedata
from typing import NamedTuple

_MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n", "#nv"} | {
    f"#{error}" for error in ("n/a", "div/0!", "value!", "ref!", "num!", "name?", "null!")
}
# These can be real labels, as in classes + and -, so they are missing only among numbers.
_MISSING_NUMBER = {"-", "--", "---", "–", "—", ".", "..", "*", "none", "nil", "missing", "unknown"}

_SAME_SIGNS = str.maketrans("−–’", "--'")
_CURRENCY = "[$€£¥₹]"


def _number_pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:(?:,\d\d)*[{grouping} ']\d{{3}})+|\d+"  # 1,234,567 or 12,34,567
    if decimal == ",":
        whole = whole.replace(r"(?:,\d\d)*", "")
    return re.compile(
        rf"(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY}?) ?(?P<late_sign>-?)(?=[{decimal}]?\d)"
        rf"(?P<whole>{whole})?(?:[{decimal}](?P<fraction>\d*))?(?:[eEdD](?P<power>[-+]?\d+))?"
        rf"(?P<last_sign>-?) ?(?P<unit>(?:[%°]|{_CURRENCY}|[^\W\d_])(?:[^\W\d_]|/){{0,7}}[23]?)?"
    )


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_LONGEST_NUMBER = 400


class Number(NamedTuple):
    value: float
    unit: str = ""
    grouped: bool = False  # written with thousands separators


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def is_missing_number(cell: str) -> bool:
    mark = cell.strip().lower()
    return mark in _MISSING or mark in _MISSING_NUMBER


def parse_number(cell: str, decimal: str) -> Number | None:
    """Reads 1,234.5, −3, (3), 3-, $3 and 3 kg, given the decimal mark."""
    text = cell.strip()
    if len(text) > _LONGEST_NUMBER:
        return None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SAME_SIGNS).replace("∞", "inf")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    if text.lower() in ("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"):
        return Number(float(text))
    match = _NUMBER[decimal].fullmatch(text)
    if match is None:
        return None
    sign, currency, late_sign, whole, fraction, power, last_sign, unit = match.groups("")
    signs = sign + late_sign + last_sign
    if len(signs) > 1 or (last_sign and unit[:1].isalpha()):
        return None
    grouped = bool(whole) and not whole.isdigit()
    digits = re.sub(r"\D", "", whole) if grouped else whole
    return Number(float(f"{signs}{digits}.{fraction}e{power or 0}"), currency + unit, grouped)


def is_number(cell: str) -> bool:
    return parse_number(cell, ".") is not None or parse_number(cell, ",") is not None


def is_bare_number(cell: str) -> bool:
    number = parse_number(cell, ".") or parse_number(cell, ",")
    return number is not None and not number.unit


def as_plain_text(text: str) -> str:
    """Puts an apostrophe before text that would run as a formula, or read as missing."""
    start = unicodedata.normalize("NFKC", text.lstrip()[:1])
    risky = start in ("=", "+", "-", "@", "'", "#", "%") or is_missing(text)
    plain_number = re.fullmatch(r"-[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?", text)
    return "'" + text if text and risky and not plain_number else text


def from_plain_text(cell: str) -> str:
    """Undoes `as_plain_text`, and the apostrophe that marks a number as text."""
    rest = cell[1:]
    marked = cell.startswith("'") and (as_plain_text(rest) == cell or is_number(rest))
    return rest if marked else cell


def folded(text: str) -> str:
    """What is left to compare when spaces, capitals and ways to encode accents don't count."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
