"""Starts Qt, and runs a window until it is closed."""

import gc
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import TracebackType

from PySide6.QtCore import QEvent, QEventLoop, QSize, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from explorer.data.assets import asset
from explorer.gui.theme import THEME
from explorer.gui.window import Window
from explorer.scene.scene import Scene

USUAL_SIZE = QSize(1400, 860)
FRAME = QSize(0, 40)  # room for a title bar, whose size is unknown until the window is up


@cache
def application() -> QApplication:
    app = QApplication.instance() or QApplication(["ml-explorer"])
    assert isinstance(app, QApplication)
    app.setApplicationName("ml-explorer")
    app.setDesktopFileName("ml-explorer")
    app.setWindowIcon(QIcon(str(asset("icons", "app.svg"))))
    THEME.install()
    return app


@contextmanager
def taking_turns() -> Iterator[None]:
    """Sets Python up for a player and its threads."""
    collecting, interval = gc.isenabled(), sys.getswitchinterval()
    gc.disable()  # the player collects instead, on this thread
    sys.setswitchinterval(0.001)  # so that work aside cannot keep painting waiting for long
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        if collecting:
            gc.enable()


@contextmanager
def opened(scene: Scene, playing: bool = False, size: QSize | None = None) -> Iterator[Window]:
    """A window on the scene, which is gone without trace after the block."""
    app = application()
    with taking_turns():
        window = Window(scene, playing)
        try:
            room = app.primaryScreen().availableSize() - FRAME
            window.resize(size or USUAL_SIZE.boundedTo(room))
            window.show()
            yield window
        finally:
            window.player.stop()
            if window.presentation.on:
                THEME.set_scale(1)
            window.deleteLater()
            app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def run(window: Window) -> Scene:
    """Until the user closes it. Gives the scene as they left it."""

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.close()
            return
        usual_hook(kind, error, trace)
        QTimer.singleShot(
            0, window, lambda: window.report("".join(traceback.format_exception(error)))
        )

    loop, usual_hook = QEventLoop(), sys.excepthook
    window.closed.connect(loop.quit)
    sys.excepthook = report
    try:
        loop.exec()
    finally:
        sys.excepthook = usual_hook
    return window.session.scene
