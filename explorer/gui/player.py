"""The loop: ask the engine, show its frame, paint, and ask again only if there is more to do."""

import gc
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal, Slot

from explorer.engine.engine import Frame, Request
from explorer.engine.picture import Picture
from explorer.engine.run import Run
from explorer.engine.timeline import Progress, watchable_speed
from explorer.gui.session import Session
from explorer.gui.worker import Worker
from explorer.learn.recipe import STEPS

FRAME_SECONDS = 0.017
LONGEST_PAUSE = 0.1  # seconds; steps that fell due in a longer one are not made up
LEAST_BUDGET, MOST_BUDGET = 0.002, 0.009
FLAT_OUT = math.inf
MAX_STEP = int(STEPS.high)


class Player(QObject):
    shown = Signal(object)  # a Frame
    speed_changed = Signal()

    def __init__(self, session: Session, wanted: Callable[[], Sequence[Picture[Any]]]) -> None:
        super().__init__()
        self._session, self._wanted = session, wanted
        self.speed: float | None = None  # steps per second; None picks a watchable pace
        self.borrowed: Sequence[Run] = ()
        self._worker = Worker()
        self._worker.answered.connect(self._show)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._ask)
        self._in_flight = self._outdated = self._stopped = False
        self._pausing = False  # the frame in flight is the one to stop at
        self._asked_at, self._asked_step = perf_counter(), session.scene.step
        self._owed = 0.0  # steps that are due but not yet taken
        self._budget = 0.005
        session.changed.connect(self.refresh)

    @property
    def idle(self) -> bool:
        """The screen shows all that there is to show."""
        return not (self._in_flight or self._timer.isActive())

    @property
    def progress(self) -> Progress | None:
        frame = self._session.live_frame
        return frame.progress if frame else None

    def refresh(self) -> None:
        """One request is in flight at most, and the newest scene is the next to go."""
        self._outdated = True
        if not self._in_flight and not self._stopped:
            self._timer.start(0)

    def set_speed(self, speed: float | None) -> None:
        self.speed = speed
        self.speed_changed.emit()

    def toggle(self) -> None:
        session, progress = self._session, self.progress
        if session.playing:
            self.seek_by(0)
            self._pausing = self._in_flight
        elif session.scene.is_iterative:
            if session.scene.step is None or (progress and progress.finished):
                session.rewind()
            self._owed = 0.7  # so that the first step comes soon
            session.set_playing(True)
        else:
            session.go_to(None)

    def seek(self, step: int) -> None:
        self._pausing = False
        self._session.set_playing(False)
        progress = self.progress or Progress(last=max(step, 0))
        at_end = progress.end_known and step >= progress.last
        self._session.go_to(None if at_end else min(max(step, progress.first), progress.last))

    def seek_by(self, steps: int) -> None:
        """From the step on screen or, if keys come faster than frames, the last one asked for."""
        asked, progress = self._session.scene.step, self.progress
        if progress and (asked is None or self._session.playing or asked > progress.last):
            asked = progress.step
        self.seek((asked or 0) + steps)

    def stop(self) -> None:
        self._stopped = True
        self._timer.stop()
        self._worker.stop()

    @Slot()
    def _ask(self) -> None:
        session, now = self._session, perf_counter()
        flat_out = session.playing and self.speed == FLAT_OUT
        if session.playing and not flat_out:
            self._pace(min(now - self._asked_at, LONGEST_PAUSE))
        self._asked_at = now
        if not (self._outdated or flat_out or (session.frame and session.frame.busy)):
            self._timer.start(round(1000 * FRAME_SECONDS))  # between the steps of a slow run
            return
        scene, pictures = session.scene, self._wanted()
        self._in_flight, self._outdated, self._asked_step = True, False, scene.step
        self._timer.stop()
        scene = replace(scene, step=None) if flat_out else scene
        self._worker.ask(Request(scene, pictures, self._budget, session.playing, self.borrowed))

    def _pace(self, seconds: float) -> None:
        """Moves the scene's step on by what is due."""
        frame, step = self._session.frame, self._session.scene.step
        if not (frame and frame.progress and frame.progress.last) or step is None:
            return
        self._owed += seconds * (self.speed or watchable_speed(frame.progress))
        due, self._owed = divmod(self._owed, 1)
        if progress := self.progress:
            # Counting from the step on screen keeps a slow engine from falling ever further behind.
            step = max(min(step, progress.step), progress.first)
        if due:
            self._session.go_to(min(step + int(due), MAX_STEP))

    @Slot(object)
    def _show(self, frame: Frame) -> None:
        if self._stopped:
            return
        session, was_playing = self._session, self._session.playing
        session.frame = frame
        try:
            self._follow(frame)
            self.shown.emit(frame)
        finally:
            self._in_flight = False
        # Painting now, before the next request, keeps the two threads taking turns.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        _collect_garbage()
        spent = perf_counter() - self._asked_at
        if was_playing and (frame.busy or not frame.arrived):
            self._budget += 0.3 * (FRAME_SECONDS - spent)
            self._budget = min(max(self._budget, LEAST_BUDGET), MOST_BUDGET)
        elif not was_playing:
            self._budget = MOST_BUDGET
        has_steps_to_take = session.playing and not frame.problem and not frame.fault
        if has_steps_to_take:
            self._timer.start(max(0, int(1000 * (FRAME_SECONDS - spent))))
        elif frame.busy or self._outdated:
            self._timer.start(0)

    def _follow(self, frame: Frame) -> None:
        """A run that reaches its end stops by itself."""
        session, progress = self._session, self.progress
        pausing, self._pausing = self._pausing, False
        if pausing and progress and not session.playing and session.scene.step:
            self.seek(progress.step)
        if not (session.playing and progress) or session.scene.step != self._asked_step:
            return
        if progress.finished:
            session.set_playing(False)
            session.go_to(None)
        elif self.speed == FLAT_OUT or session.scene.step is None:
            session.go_to(progress.step)


def _collect_garbage() -> None:
    """Here only: on another thread, the collector could destroy a Qt object and crash."""
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if due := [age for age in range(3) if counts[age] > thresholds[age]]:
        gc.collect(max(due))
