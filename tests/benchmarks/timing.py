"""Opens windows, and times what reaches their screen."""

from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QSize, Qt, QTimer
from PySide6.QtWidgets import QApplication

from explorer.gui import app
from tests.gui.driver import Driver

SIZE = QSize(1400, 860)


def spin(seconds, until=lambda: False):
    """Runs the event loop as the app does: asleep whenever it has nothing to do."""
    alarm = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    alarm.start(round(1000 * seconds))
    while alarm.isActive() and not until():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


@contextmanager
def window_on(scene, playing=False, patience=20):
    with app.opened(replace(scene, step=0) if playing else scene, playing, SIZE) as window:
        driver = Driver(window)
        window.activateWindow()
        spin(
            patience,
            lambda: driver.data.plane and driver.frame.progress and (playing or window.idle),
        )
        yield driver
        assert not driver.faults, driver.faults[0]


def frame_rate(driver, seconds=2.5):
    """Painted frames that show a new step, per second; the longest gap in ms; steps per second."""
    times, steps = [], []

    def note(frame):
        if frame.progress and (not steps or frame.progress.step != steps[-1]):
            times.append(perf_counter())
            steps.append(frame.progress.step)

    driver.window.player.shown.connect(note)
    spin(seconds, lambda: not driver.session.playing)
    driver.window.player.shown.disconnect(note)
    span = times[-1] - times[0]
    return (len(times) - 1) / span, 1000 * np.diff(times).max(), (steps[-1] - steps[0]) / span


def latency(driver, gesture, is_done=None, patience=15):
    """Milliseconds from a gesture to the first painted answer, and until `is_done`."""
    window, session = driver.window, driver.session
    began, before = perf_counter(), session.frame
    gesture()
    scene = session.scene

    def answered():
        frame = session.frame
        return window.idle or (
            frame is not before and frame.scene.content_key() == scene.content_key()
        )

    spin(patience, answered)
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    first = perf_counter()
    spin(patience, is_done or (lambda: window.idle))
    done = perf_counter()
    spin(patience, lambda: window.idle)
    return 1000 * (first - began), 1000 * (done - began)


def typical(driver, gesture, repeats=5, **options):
    """The median `latency` of gesture(0), gesture(1), …"""
    times = [latency(driver, lambda n=n: gesture(n), **options) for n in range(repeats)]
    return np.median(times, axis=0)
