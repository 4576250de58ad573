"""Keeps a copy of unsaved work on disk, and finds the copies that dead windows left."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from explorer.gui.files.background import Background
from explorer.gui.files.home import home
from explorer.scene.file import SUFFIX, save_scene
from explorer.scene.scene import Scene

DELAY_MS = 250
COPY = "work" + SUFFIX


def _lock_on(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # it holds for as long as its process lives
    return lock


@contextmanager
def _claim(folder: Path) -> Iterator[bool]:
    """Whether no live window has the folder. If so, none can take it during the block."""
    lock = _lock_on(folder)
    try:
        yield lock.tryLock(0)
    finally:
        lock.unlock()


def _remove(folder: Path) -> None:
    with suppress(OSError):
        for file in folder.iterdir():  # a kill may have left half a draft
            file.unlink()
        folder.rmdir()


def abandoned_copies() -> dict[Path, float]:
    """Each with the time when it was written, the newest first."""
    found = {}
    for folder in home().glob("recovery/window-*/"):
        with _claim(folder) as free, suppress(OSError):
            if free and (folder / COPY).exists():
                found[folder / COPY] = (folder / COPY).stat().st_mtime
            elif free:
                _remove(folder)
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def discard_copies(copies: list[Path]) -> None:
    for copy in copies:
        with _claim(copy.parent) as free:
            if free:
                _remove(copy.parent)


class Recovery(QObject):
    """Each window has a folder of its own, and a lock on it."""

    failed = Signal(str)

    def __init__(self, parent: QObject, unsaved_work: Callable[[], Scene | None]) -> None:
        super().__init__(parent)
        self._unsaved_work = unsaved_work
        self._folder = home() / "recovery" / f"window-{secrets.token_hex(8)}"
        self._lock = _lock_on(self._folder)
        self._writer = Background(self)
        self._writer.refused.connect(self._warn)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._write)
        self._warned = False
        self.destroyed.connect(self._lock.unlock)

    @property
    def up_to_date(self) -> bool:
        return not (self._timer.isActive() or self._writer.busy)

    def note_change(self) -> None:
        # Not restarted by each change, so that a long stroke is written while it goes on.
        if not self._timer.isActive():
            self._timer.start()

    def take_over(self, copy: Path) -> None:
        """Makes an abandoned copy this window's, in one step, so that no crash can lose it."""
        self._writer.stop()
        with _claim(copy.parent) as free, suppress(OSError):
            if free and self._prepare():
                copy.replace(self._folder / COPY)
                _remove(copy.parent)

    def clear(self) -> None:
        self._timer.stop()
        self._writer.stop()
        _remove(self._folder)
        self._lock.unlock()

    def _write(self) -> None:
        scene = self._unsaved_work()
        if scene is None:
            self.clear()
        elif self._writer.busy:
            self._timer.start()
        elif self._prepare():
            write = partial(save_scene, scene, self._folder / COPY)
            self._writer.run(write, partial(self._written, monotonic()))

    def _written(self, began: float, _: None) -> None:
        self._warned = False
        # Resting for as long as a write takes leaves large data most of the processor.
        self._timer.setInterval(max(DELAY_MS, round(1000 * (monotonic() - began))))

    def _prepare(self) -> bool:
        with suppress(OSError):
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                self._folder.mkdir(exist_ok=True)
                return True
        self._warn(f"Cannot write in {self._folder.parent}.")
        return False

    def _warn(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            self.failed.emit(f"Unsaved work would not survive a crash, so save it. {cause}")
