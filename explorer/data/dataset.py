"""The points, as a value that never changes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from explorer.data.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from explorer.data.tables.table import Table

MAX_ROWS = 250_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 10
MAX_CELLS = 25_000_000  # rows × features
MAX_MAGNITUDE = 1e100  # so that squares and their sums stay finite

Split = tuple[int, int, int]
ALL_FOR_TRAINING: Split = (100, 0, 0)
UNNAMED_CLASSES = ("A", "B")


class Task(StrEnum):
    CLASSIFY = "classify"
    REGRESS = "regress"
    PROJECT = "project"


class Role(IntEnum):
    TRAIN = 0
    VALIDATION = 1
    TEST = 2


@dataclass(frozen=True)
class Sample:
    """How a generator was asked for its points."""

    generator: str
    size: int
    noise: float
    label_noise: float = 0.0
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Dataset:
    """Compared by identity: an edit makes a new one, so `is` tells whether anything changed."""

    task: Task
    x: Floats  # one row per point
    labels: Ints  # indices into class_names; other tasks keep them, so a change of task loses none
    values: Floats | None  # the numeric target: regressed on, or cut in two by `threshold`
    roles: Ints
    role_by_hand: Mask
    feature_names: tuple[str, ...]
    target_name: str
    class_names: tuple[str, ...]
    name: str = "Drawn"
    split: Split = ALL_FOR_TRAINING
    threshold: float | None = None
    resting_target: str | None = None  # the target's name, while the last feature stands in
    stretch: float = 1.0  # what the first feature has been multiplied by
    from_table: bool = False  # real units, so standardizing and a zero start are the defaults
    sample: Sample | None = None
    edited: bool = False
    table: Table | None = None  # kept so that other columns can be chosen
    skipped_rows: int = 0
    notes: tuple[str, ...] = ()  # what reading the table dropped, merged or retyped

    def __post_init__(self) -> None:
        for array in (self.x, self.labels, self.values, self.roles, self.role_by_hand):
            if array is not None:
                array.setflags(write=False)

    def __len__(self) -> int:
        return len(self.x)

    @property
    def dimensions(self) -> int:
        return len(self.feature_names)

    @property
    def t(self) -> Floats:
        """The numeric target of a regression."""
        assert self.values is not None
        return self.values

    @cached_property
    def class_counts(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.class_names))

    @cached_property
    def _rows_by_role(self) -> tuple[Ints, ...]:
        return tuple(np.flatnonzero(self.roles == role) for role in Role)

    def rows(self, role: Role) -> Ints:
        return self._rows_by_role[role]

    def inputs(self, role: Role) -> Floats:
        rows = self.rows(role)
        return self.x if len(rows) == len(self) else self.x.take(rows, axis=0)


def make_dataset(
    task: Task,
    x: Floats,
    *,
    labels: Ints | None = None,
    values: Floats | None = None,
    feature_names: tuple[str, ...] | None = None,
    target_name: str = "t",
    class_names: tuple[str, ...] = UNNAMED_CLASSES,
) -> Dataset:
    """Copies the arrays into a dataset whose points are all for training."""
    count, dimensions = x.shape
    return Dataset(
        task=task,
        x=np.array(x, dtype=float, order="C"),
        labels=np.zeros(count, np.intp) if labels is None else np.array(labels, dtype=np.intp),
        values=None if values is None else np.array(values, dtype=float),
        roles=np.zeros(count, np.int8),
        role_by_hand=np.zeros(count, bool),
        feature_names=feature_names or numbered_names("x", dimensions),
        target_name=target_name,
        class_names=class_names,
    )


def class_values(names: tuple[str, ...]) -> NDArray[Any]:
    """The classes as whole numbers where that is what their names are, and otherwise as text."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in names):
        return np.array([int(name) for name in names])
    return np.array(names)


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def numbered_names(letter: str, count: int) -> tuple[str, ...]:
    return (letter,) if count == 1 else tuple(letter + subscript(n + 1) for n in range(count))
