"""The engine's QThread. It works only when asked, so it never fights the painting for the GIL."""

import traceback

from PySide6.QtCore import QObject, QThread, Signal, Slot

from explorer.engine.engine import Engine, Frame, Request


class _Turns(QObject):
    answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._engine = Engine()

    @Slot(object)
    def answer(self, request: Request) -> None:
        try:
            frame = self._engine.turn(request)
        except Exception:
            self._engine = Engine()
            frame = Frame.of_fault(request.scene, traceback.format_exc())
        self.answered.emit(frame)


class Worker(QObject):
    answered = Signal(object)
    _asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._thread, self._turns = QThread(), _Turns()
        self._turns.moveToThread(self._thread)
        self._asked.connect(self._turns.answer)
        self._turns.answered.connect(self.answered)
        self._thread.start()

    def ask(self, request: Request) -> None:
        self._asked.emit(request)

    def stop(self) -> None:
        """A thread that is still running when the program ends aborts it."""
        self._thread.quit()
        self._thread.wait()
