"""Makes classes of a column's labels."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Ints, Mask
from explorer.data.dataset import MAX_CLASSES
from explorer.data.errors import InputError
from explorer.data.tables.cells import folded, parse_number
from explorer.data.tables.table import Column, number_text
from explorer.data.tables.wording import listed, quoted


class Classes(NamedTuple):
    labels: Ints
    names: tuple[str, ...]
    notes: list[str]


def classes_of(column: Column, rows: Mask) -> Classes:
    """Sorted by value where the labels are numbers, and otherwise alphabetically."""
    if column.kind == "number":
        values, labels = np.unique(column.numbers[rows], return_inverse=True)
        _check_count(column, len(values), [number_text(value) for value in values[:20]])
        return Classes(labels, tuple(map(number_text, values)), [])

    texts = [text for text, used in zip(column.texts, rows.tolist(), strict=True) if used]
    spellings: dict[str, list[str]] = {}
    for text, _ in Counter(texts).most_common():  # so a class goes by its usual spelling
        spellings.setdefault(folded(text), []).append(text)
    _check_count(column, len(spellings), [group[0] for group in spellings.values()])
    groups = sorted(spellings.values(), key=lambda group: _sort_key(group[0]))
    label_of = {text: label for label, group in enumerate(groups) for text in group}
    notes = [
        f"Merged {listed(others)} into the class {quoted(name)}."
        for name, *others in groups
        if others
    ]
    labels = np.array([label_of[text] for text in texts], dtype=np.intp)
    return Classes(labels, tuple(group[0] for group in groups), notes)


def _sort_key(label: str) -> tuple[float, str]:
    number = parse_number(label, ".")
    return (number.value if number and not number.unit else np.inf), label.casefold()


def _check_count(column: Column, count: int, examples: list[str]) -> None:
    if count > MAX_CLASSES:
        numeric = ", a regression model or a threshold" if column.meant_as_numbers else ""
        raise InputError(
            f"{quoted(column.name)} has {count:,} different values, such as "
            f"{listed(examples[:3])}, but the limit is {MAX_CLASSES} classes. "
            f"Choose another target{numeric}."
        )
