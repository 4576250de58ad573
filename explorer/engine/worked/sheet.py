"""A worked step: rows of a formula and its numbers, with the digits that a pencil check needs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.shapes import Phrase
from explorer.learn.words import figure

DIGITS, MOST_DIGITS = 4, 10
MOST_ENTRIES = 10  # of a vector, or along each side of a matrix
LINKS = ("→", "=", "−")  # names that carry on from the term before


class Term(NamedTuple):
    """Some words, then a value whose leading entries are spelled out."""

    lead: str
    cells: Sequence[Sequence[str]] = ()
    shape: tuple[int, ...] = ()
    result: bool = False

    @property
    def carries_on(self) -> bool:
        return self.lead.strip() in LINKS

    def value(self, entries: int) -> str:
        """With an ellipsis wherever entries are left out. A matrix's rows end in semicolons."""
        if not self.shape:
            return self.cells[0][0] if self.cells else ""
        rows = [_cut(row, self.shape[-1], entries, ", ") for row in self.cells[:entries]]
        return f"({_cut(rows, math.prod(self.shape[:-1]), entries, '; ')})"


class Row(NamedTuple):
    formula: str  # in the plain notation that `typeset` reads
    terms: Sequence[Term] = ()

    @property
    def longest(self) -> int:
        """How many entries it takes to show all that is spelled out."""
        return min(MOST_ENTRIES, max((max(t.shape) for t in self.terms if t.shape), default=1))

    def phrases(self, entries: int = MOST_ENTRIES) -> list[Phrase]:
        """Plain runs, with each result in bold between them."""
        phrases, plain = [], ""
        for index, term in enumerate(self.terms):
            if index:
                plain += " " if term.carries_on else ",  "
            plain += term.lead
            if term.result:
                phrases += [Phrase(plain, "ink"), Phrase(term.value(entries), "ink", bold=True)]
                plain = ""
            else:
                plain += term.value(entries)
        return [*phrases, Phrase(plain, "ink")] if plain else phrases


class Sheet(NamedTuple):
    title: str
    notes: Sequence[str]  # the most important first
    rows: Sequence[Row] = ()

    def text(self) -> str:
        lines = [f"{r.formula}:  {''.join(p.text for p in r.phrases())}" for r in self.rows]
        heading = " · ".join([self.title, *self.notes])
        return "\n".join([heading, *(line.removesuffix(":  ") for line in lines)])


def given(name: str, value: Floats | float, digits: int | Sequence[int] = DIGITS) -> Term:
    """A number, a vector or a matrix."""
    shape = np.shape(value)
    rows = np.atleast_2d(value)[:MOST_ENTRIES, :MOST_ENTRIES].tolist()
    each = [digits] * MOST_ENTRIES if isinstance(digits, int) else digits
    # A thousands separator would read as the end of an entry.
    cells = [[figure(v, d).replace(",", "") for v, d in zip(r, each, strict=False)] for r in rows]
    return Term(f"{name} " if name in LINKS else f"{name} = ", cells, shape)


def found(name: str, value: Floats | float, digits: int | Sequence[int] = DIGITS) -> Term:
    return given(name, value, digits)._replace(result=True)


def setting(name: str, value: Floats | float) -> Term:
    """In full: a count, or a number as it was typed."""
    return given(name, value, MOST_DIGITS)


def dusted(values: Floats) -> Floats:
    """A symmetric matrix's leading rows, with 0 where a sum has cancelled but for rounding."""
    sizes = np.sqrt(np.abs(np.diagonal(values)))
    corner = values[: len(sizes), : len(sizes)]
    return np.where(np.abs(corner) > 1e-13 * np.outer(sizes, sizes), corner, 0.0)


def digits_for(term: float, total: float) -> int:
    """For a term this large, in a sum that cancels down to that total."""
    ratio = abs(term / total) if total else 1.0
    return DIGITS + round(math.log10(min(max(1.0, ratio), 10.0 ** (MOST_DIGITS - DIGITS))))


def product_digits(left: Floats, right: Floats, total: Floats | float) -> int:
    """For both sides of left @ right = total."""
    if left.shape[-1] > MOST_ENTRIES:
        return DIGITS  # cut short, so past checking
    terms, totals = np.atleast_1d(np.abs(left * right).max(axis=-1)), np.atleast_1d(total)
    return max(map(digits_for, terms[:MOST_ENTRIES].tolist(), totals.tolist()))


def cancelling_digits(before: Floats | float, after: Floats | float) -> list[int]:
    """For each entry of whatever is added to `before`, to leave `after`."""
    return list(map(digits_for, _entries(before), _entries(after)))


def part_digits(part: Floats | float, before: Floats | float, after: Floats | float) -> list[int]:
    """For one part of a change, which the other parts may all but cancel."""
    against_the_rest = cancelling_digits(part, after - before)
    return list(map(max, cancelling_digits(before, after), (d - 1 for d in against_the_rest)))


def change(name: str, before: Floats | float, after: Floats | float) -> list[Term]:
    """Before → after, with enough digits that two of each entry's change show."""
    seen = [
        min(MOST_DIGITS, max(DIGITS, _exponent(old) - _exponent(new - old) + 2))
        if old and new != old
        else DIGITS
        for old, new in zip(_entries(before), _entries(after), strict=True)
    ]
    exact = list(map(max, seen, cancelling_digits(before, after)))
    return [given(name, before, exact), found("→", after, seen)]


def _entries(value: Floats | float) -> list[float]:
    entries: list[float] = np.atleast_1d(value)[:MOST_ENTRIES].tolist()
    return entries


def _exponent(number: float) -> int:
    return math.floor(math.log10(min(abs(number), 1e308)))


def _cut(parts: Sequence[str], count: int, most: int, joint: str) -> str:
    shown = parts[:most]
    return joint.join([*shown, "…"] if len(shown) < count else shown)
