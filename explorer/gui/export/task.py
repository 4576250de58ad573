"""Work that is done a little at a time between the window's events, and can be cancelled."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.data.errors import InputError

T = TypeVar("T")
Work = Generator[float | None, None, T]  # yields the share that is done, or None while it waits
POLL_MS = 3


class Task(QObject):
    progressed = Signal(float)
    ended = Signal()  # in any way

    def __init__(self, work: Work[Any]) -> None:
        super().__init__()
        self.running = True
        self.result: Any = None
        self.refusal: InputError | None = None
        self._work = work
        self._timer = QTimer(self, singleShot=True, interval=POLL_MS)
        self._timer.timeout.connect(self._advance)
        self._timer.start()

    def cancel(self) -> None:
        if self.running:
            self.running = False
            self._timer.stop()
            self._work.close()
            self.ended.emit()

    def _advance(self) -> None:
        try:
            share = next(self._work)
        except StopIteration as end:
            self.result = end.value
            self.cancel()
        except InputError as refusal:
            self.refusal = refusal
            self.cancel()
        except BaseException:
            self.cancel()
            raise
        else:
            self._timer.start()
            if share is not None:
                self.progressed.emit(share)


def aside(call: Callable[..., T], *arguments: Any) -> Work[T]:
    """Makes the call on another thread."""
    pool = ThreadPoolExecutor(1, "explorer-export")
    future = pool.submit(call, *arguments)
    pool.shutdown(wait=False)
    while not future.done():
        yield None
    return future.result()
