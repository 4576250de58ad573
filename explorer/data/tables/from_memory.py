"""Makes a Table of what is already in memory: a dataset, arrays, lists or a data frame."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Task, numbered_names
from explorer.data.errors import InputError
from explorer.data.tables.assemble import unique_names
from explorer.data.tables.columns import read_column
from explorer.data.tables.grid import JOINT
from explorer.data.tables.limits import check_shape
from explorer.data.tables.table import Column, Table


def table_of(data: Dataset) -> Table:
    """The points as they now are, edits included: the features, then the target if any."""
    columns = [Column(name, "number", data.x[:, n]) for n, name in enumerate(data.feature_names)]
    if data.task is Task.REGRESS:
        columns.append(Column(data.target_name, "number", data.t))
    elif data.task is Task.CLASSIFY or data.labels.any():
        texts = tuple(data.class_names[label] for label in data.labels.tolist())
        columns.append(Column(data.target_name, "text", np.full(len(data), np.nan), texts))
    has_target = len(columns) > data.dimensions
    return _table(data.name, columns, [], has_target)


def table_from_arrays(X: Any, t: Any = None) -> Table:
    """X has a row for each point, and t becomes the last column. NaN and None are missing."""
    x = _array(X, "X")
    if x.ndim == 1:
        x = x[:, np.newaxis]
    if x.ndim != 2 or x.size == 0:
        raise InputError(
            f"X needs a row for each point and a column for each feature; its shape is {x.shape}."
        )
    check_shape(*x.shape)
    names = _own_names(X) or numbered_names("x", x.shape[1])
    arrays = list(zip(names, x.T, strict=True))
    if t is not None:
        targets = _array(t, "t")
        if targets.shape not in ((len(x),), (len(x), 1)):
            raise InputError(
                f"t needs one value for each of the {len(x):,} rows of X; "
                f"its shape is {targets.shape}."
            )
        arrays.append(((_own_names(t) or ("t",))[0], targets.ravel()))
    notes: list[str] = []
    columns = [_column(name, values, notes) for name, values in arrays]
    return _table("Arrays", columns, notes, t is not None)


def _table(name: str, columns: list[Column], notes: list[str], has_target: bool) -> Table:
    names = unique_names([column.name for column in columns], notes)
    return Table(
        name,
        tuple(replace(column, name=new) for column, new in zip(columns, names, strict=True)),
        np.arange(1, len(columns[0].numbers) + 1),
        tuple(notes),
        marked_target=len(columns) - 1 if has_target else None,
    )


def _array(source: Any, letter: str) -> NDArray[Any]:
    if hasattr(source, "toarray"):
        raise InputError(f"{letter} is a sparse matrix. Pass {letter}.toarray() instead.")
    try:
        array = np.asarray(source)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{letter} must be an array, with rows of equal length.") from error
    if array.dtype.kind in "cV":
        raise InputError(f"{letter} must hold real numbers or text, not {array.dtype}.")
    if np.ma.is_masked(source):
        return np.where(source.mask, np.nan, array.astype(object))
    return array


def _own_names(source: Any) -> tuple[str, ...]:
    """Those of a data frame or a series."""
    if hasattr(source, "columns"):
        return tuple(str(name) for name in source.columns)
    name = getattr(source, "name", None)
    return (name,) if isinstance(name, str) and name and np.ndim(source) == 1 else ()


def _column(name: str, values: NDArray[Any], notes: list[str]) -> Column:
    if values.dtype.kind in "biuf":
        return Column(name, "number", values.astype(float))
    cells = JOINT.join(map(_cell_text, values))
    column, remarks = read_column(name, [cells], ".", lambda: None)
    notes += remarks
    return column


def _cell_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    text = str(value)
    return "" if value is None or text in ("nan", "NaT", "<NA>") else text.replace(JOINT, "")
