"""Work that is done a chunk at a time, and dropped when it is outdated."""

from __future__ import annotations

import traceback
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from threading import Event, Lock, Thread
from time import perf_counter
from typing import Any

import numpy as np

from explorer.learn.model import NoResult

CALLS_PER_LANE = 2  # one that was abandoned, and the newest
ASIDE_SECONDS = 0.008


class Lanes:
    """Daemon threads for calls that cannot yield. A lane's limit keeps them from piling up."""

    def __init__(self) -> None:
        self._running: Counter[Hashable] = Counter()
        self._lock = Lock()
        self._returned = Event()

    def start(self, lane: Hashable, call: Callable[[], None]) -> bool:
        with self._lock:
            if self._running[lane] >= CALLS_PER_LANE:
                return False
            self._running[lane] += 1
        Thread(target=self._run, args=(lane, call), name="explorer-aside", daemon=True).start()
        return True

    def _run(self, lane: Hashable, call: Callable[[], None]) -> None:
        call()
        with self._lock:
            self._running[lane] -= 1
        self._returned.set()

    def wait(self, seconds: float) -> None:
        """Until any call returns."""
        if self._returned.wait(max(0, seconds)):
            self._returned.clear()


class Job:
    """Drives a generator, which yields None between chunks and a value when it has a better one."""

    def __init__(self, chunks: Iterator[Any], lane: Hashable | None) -> None:
        self._chunks = chunks
        self._lane = lane  # None for work that is light enough for the engine's own thread
        self._aside = False
        self.value: Any = None
        self.has_value = False
        self.done = False
        self.problem = ""  # why there is no result
        self.fault = ""  # the traceback of a bug

    def work(self, lanes: Lanes) -> bool:
        """Does a chunk, or sees that one is under way aside. Says whether this thread did it."""
        if self._lane is None:
            self._advance(0)
            return True
        if not self._aside and not self.done:
            self._aside = True
            if not lanes.start(self._lane, self._work_aside):
                self._aside = False
        return False

    def _work_aside(self) -> None:
        self._advance(perf_counter() + ASIDE_SECONDS)
        self._aside = False

    def _advance(self, deadline: float) -> None:
        try:
            with np.errstate(all="ignore"):
                for value in self._chunks:
                    if value is not None:
                        self.value, self.has_value = value, True
                    if perf_counter() > deadline:
                        return
        except NoResult as problem:
            self.problem = str(problem)
        except Exception:
            self.fault = traceback.format_exc()
        self.done = True
