"""The table reader's sentences, as the window says them."""

import re

from explorer.data.dataset import Dataset, Task
from explorer.data.tables.wording import counted

MOST_NOTES = 4
_FLAG = r"--(separator|header-row|decimal|sheet|features|target)\b"


def without_flags(text: str) -> str:
    """The command line's options are controls of the same names here."""
    text = re.sub(rf" \({_FLAG}(, {_FLAG})*\)", "", text)
    return re.sub(_FLAG, lambda flag: "the " + flag[1].replace("-", " "), text)


def size_of(data: Dataset) -> str:
    size = f"{counted(len(data), 'point')} with {counted(data.dimensions, 'feature')}"
    classes = len(data.class_names)
    if data.task is Task.CLASSIFY:
        size += f", in {classes} {'class' if classes == 1 else 'classes'}"
    return size + "."


def summary_of(data: Dataset) -> str:
    """Short enough for a notice. The rows left out are among the last notes, so those stay."""
    notes, hidden = data.notes[-MOST_NOTES:], len(data.notes) - MOST_NOTES
    more = [f"“Choose columns…” shows {counted(hidden, 'more note')}."] if hidden > 0 else []
    return " ".join([f"{data.name}: {size_of(data)}", *map(without_flags, notes), *more])
