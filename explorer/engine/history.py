"""What a run remembers: every early step, then ever fewer, so that memory stays bounded."""

from bisect import bisect_right

import numpy as np

from explorer.data.arrays import Floats
from explorer.learn.model import Record

STEP, COST, PENALTY, VALIDATION_COST = range(4)


class History:
    """Keeps the first 2^bits steps, and half as many again each time the run doubles in length."""

    def __init__(self, first_step: int, bits: int) -> None:
        self.first_step, self.bits = first_step, bits
        self.records: list[Record] = []
        self._table = np.empty((64, 4))

    def next_due(self, step: int) -> int:
        """The first step after this one that is recorded."""
        offset = step - self.first_step
        stride = 1 << max(0, offset.bit_length() - self.bits)
        return self.first_step + (offset // stride + 1) * stride

    def add(self, record: Record) -> None:
        count = len(self.records)
        if count == len(self._table):
            self._table = np.vstack([self._table, self._table])
        # The row goes in first, so that another thread never sees a record without one.
        self._table[count] = record.step, record.cost, record.penalty, record.validation_cost
        self.records.append(record)

    def count_until(self, step: int) -> int:
        return bisect_right(self.records, step, key=lambda record: record.step)

    def until(self, step: int) -> list[Record]:
        return self.records[: self.count_until(step)]

    def table(self, until: int | None = None) -> Floats:
        """A row per record, with the columns STEP, COST, PENALTY and VALIDATION_COST."""
        count = len(self.records) if until is None else self.count_until(until)
        return self._table[:count]
