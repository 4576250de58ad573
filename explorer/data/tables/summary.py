"""Describes a table's columns, as `inspect` prints them."""

from typing import Any

import numpy as np

from explorer.data.tables.table import Column, Table


def summary(table: Table) -> dict[str, Any]:
    return {
        "rows": table.rows,
        "columns": [_describe(column) for column in table.columns],
        "notes": list(table.notes),
    }


def _describe(column: Column) -> dict[str, Any]:
    facts: dict[str, Any] = {"name": column.name, "kind": column.kind, "missing": column.missing}
    if column.kind == "number":
        present = column.numbers[~column.is_missing]
        with np.errstate(all="ignore"):
            mean = float(present.sum() / np.float64(len(present)))
        facts["mean"] = mean if np.isfinite(mean) else None  # strict JSON has no infinity
    return facts
