"""Slow work on a thread of its own, with progress and cancelling."""

from collections.abc import Callable
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.data.errors import InputError
from explorer.data.tables.table import Progress

T = TypeVar("T")
POLL_MS = 15


class _Cancelled(Exception):
    pass


class _Job(Thread):
    """Holds no Qt object, so it can safely outlive its window."""

    def __init__(self, work: Callable[[Progress], Any]) -> None:
        super().__init__(name="explorer-files", daemon=True)
        self._work = work
        self.share, self.cancelled = 0.0, False
        self.result: Any = None
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.result = self._work(self._report)
        except Exception as error:
            self.error = error

    def _report(self, share: float) -> None:
        self.share = share
        if self.cancelled:
            raise _Cancelled


class Background(QObject):
    """One job runs at a time, and the newest wins. Answers come on the GUI thread."""

    progressed = Signal(float)
    refused = Signal(str)
    ended = Signal()  # in any way; before the answer is handed over

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Job | None = None
        self._wanted: tuple[_Job, Callable[[Any], object]] | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def run(self, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """`work` must not touch Qt. It is cancelled when it next reports its progress."""
        if self._running:
            self._running.cancelled = True
        self._wanted = _Job(work), done
        self._timer.start()
        self._poll()

    def cancel(self) -> None:
        if self._running:
            self._running.cancelled = True
        self._wanted = None
        self._timer.stop()
        self.ended.emit()

    def stop(self) -> None:
        """Cancels, and waits until the job has let go of its files."""
        self.cancel()
        if self._running:
            self._running.join()

    def _poll(self) -> None:
        assert self._wanted is not None
        job, done = self._wanted
        if self._running and self._running.is_alive():
            self.progressed.emit(job.share)
        elif self._running is not job:
            self._running = job
            job.start()
        else:
            self._running = None
            self.cancel()
            if isinstance(job.error, InputError):
                self.refused.emit(str(job.error))
            elif job.error:
                raise job.error
            else:
                done(job.result)
