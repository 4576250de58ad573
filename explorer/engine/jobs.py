"""Work that is done a chunk at a time, and dropped when it is outdated."""

from __future__ import annotations

import atexit
import threading
import traceback
from collections.abc import Callable, Hashable, Iterator
from threading import Event, Thread
from time import perf_counter
from typing import Any

import numpy as np

from explorer.learn.model import NoResult

CALLS_PER_LANE = 2  # one that was abandoned, and the newest
ASIDE_SECONDS = 0.006  # a call goes on with its job's chunks for this long
BLOCKED_SECONDS = 0.012  # a call that is out for longer no longer keeps the others waiting
THREAD_NAME = "explorer-aside"


@atexit.register
def wait_for_calls(seconds: float = 5.0) -> bool:
    """Says whether all are back. One that returns from C++ while Python shuts down aborts it."""
    deadline = perf_counter() + seconds
    calls = [thread for thread in threading.enumerate() if thread.name == THREAD_NAME]
    for thread in calls:
        thread.join(max(0, deadline - perf_counter()))
    return not any(thread.is_alive() for thread in calls)


class Lanes:
    """Daemon threads for calls that cannot yield. A lane's limit keeps them from piling up."""

    def __init__(self) -> None:
        self._out: list[tuple[Hashable, float]] = []  # each call's lane, and when it began
        self._returned = Event()

    def start(self, lane: Hashable, call: Callable[[], None]) -> bool:
        """One at a time where that works, since threads that share the GIL only slow each other."""
        out, now = list(self._out), perf_counter()
        if any(now - began < BLOCKED_SECONDS for _, began in out):
            return False
        if sum(other == lane for other, _ in out) >= CALLS_PER_LANE:
            return False
        self._out.append((lane, now))
        Thread(target=self._run, args=((lane, now), call), name=THREAD_NAME, daemon=True).start()
        return True

    def _run(self, ticket: tuple[Hashable, float], call: Callable[[], None]) -> None:
        call()
        self._out.remove(ticket)
        self._returned.set()

    def wait(self, seconds: float) -> None:
        """Until any call returns, or might count as blocked."""
        if self._returned.wait(min(max(0, seconds), BLOCKED_SECONDS / 2)):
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
        self.began = perf_counter()
        self.seconds = 0.0  # of work so far
        self.delay: float | None = None  # from its beginning to its first value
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
        began = perf_counter()
        try:
            with np.errstate(all="ignore"):
                for value in self._chunks:
                    if value is not None:
                        self.value, self.has_value = value, True
                        self.delay = self.delay or perf_counter() - self.began
                    if perf_counter() > deadline:
                        self.seconds += perf_counter() - began
                        return
        except NoResult as problem:
            self.problem = str(problem)
        except Exception:
            self.fault = traceback.format_exc()
        if not self.has_value:
            self.value = None  # what it was lent while it worked
        self.done = True
