"""Carries out the Export menu's commands. Each takes what was on screen when it was chosen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from explorer.data.tables.write import points_csv
from explorer.engine.history_csv import history_csv
from explorer.engine.moment import Standing
from explorer.engine.run import Run
from explorer.engine.script import script
from explorer.gui.export import shoot
from explorer.gui.export.dialog import PictureDialog
from explorer.gui.export.formats import USUAL_FIGURE, USUAL_SCALES, WINDOW, Order
from explorer.gui.export.task import Task, Work, aside
from explorer.gui.export.twin import twin_of
from explorer.gui.files.dialogs import Wait, ask_where_to_save, suggested_name
from explorer.gui.files.home import usual_folder
from explorer.gui.window import Window
from explorer.scene.file import write_atomically
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay


class Snapshot(NamedTuple):
    scene: Scene  # at the step on screen
    runs: tuple[Run, ...]


class Exporter:
    def __init__(self, window: Window) -> None:
        self._window, self._session = window, window.session
        self._folder: Path | None = None  # where the last export went
        self._size = USUAL_FIGURE  # of the last figure, so that a set of them match
        self._tasks: list[Task] = []
        window.closed.connect(self._cancel)
        window.destroyed.connect(self._cancel)

    @property
    def busy(self) -> bool:
        return any(task.running for task in self._tasks)

    def ask_for(self, format: str) -> None:
        snapshot = self._snapshot()
        order = replace(self._usual_order(format), size=self._size)
        dialog = PictureDialog(self._window, snapshot.scene, order, partial(self._draw, snapshot))
        self._window.closed.connect(dialog.reject)
        dialog.accepted.connect(lambda: self._keep_size(dialog.order))
        dialog.save_wanted.connect(partial(self._save_picture, snapshot))
        dialog.copy_wanted.connect(partial(self._copy_picture, snapshot))
        dialog.open()

    def copy_plot(self) -> None:
        self._copy_picture(self._snapshot(), self._usual_order("png"))

    def save_points(self) -> None:
        data = self._session.scene.data
        self._save("points", "csv", lambda: _table(lambda: points_csv(data)))

    def save_history(self) -> None:
        if now := self._standing():
            self._save("history", "csv", lambda: _table(lambda: history_csv(now)))

    def copy_script(self) -> None:
        def work(now: Standing, reveal_test: bool) -> Work[str]:
            QApplication.clipboard().setText((yield from aside(script, now, reveal_test)))
            return "Copied a Python script that repeats this run."

        if now := self._standing():
            reveal_test = Overlay.TEST in self._session.scene.view.overlays
            self._start("Writing the script…", work(now, reveal_test))

    def _snapshot(self) -> Snapshot:
        scene, frame = self._session.scene, self._session.live_frame
        if not (frame and frame.progress):
            return Snapshot(scene, ())
        runs = tuple(standing.run for standing in frame.standings)
        return Snapshot(replace(scene, step=frame.progress.step), runs)

    def _standing(self) -> Standing | None:
        """The run on screen. Where there is none, the user is told why."""
        frame = self._session.live_frame
        if not (frame and frame.standings):
            self._session.notified.emit("The run is still being worked out. Try again shortly.")
        elif problem := frame.standings[0].run.problem:
            self._session.notified.emit(f"There is no run to export. {problem}")
        else:
            return frame.standings[0]
        return None

    def _usual_order(self, format: str) -> Order:
        view = (self._window.maximized or self._window.data_card).view
        assert view
        return Order(view.key, format, USUAL_FIGURE, USUAL_SCALES[format])

    def _keep_size(self, order: Order) -> None:
        if order.view != WINDOW:
            self._size = order.size

    def _draw(self, snapshot: Snapshot, order: Order) -> Work[QImage]:
        with twin_of(snapshot.scene, order, snapshot.runs, self._window) as twin:
            return (yield from shoot.image(twin, order))

    def _copy_picture(self, snapshot: Snapshot, order: Order) -> None:
        def work() -> Work[str]:
            QApplication.clipboard().setImage((yield from self._draw(snapshot, order)))
            return "Copied the picture."

        self._start("Drawing the picture…", work())

    def _save_picture(self, snapshot: Snapshot, order: Order) -> None:
        def content() -> Work[bytes]:
            with twin_of(snapshot.scene, order, snapshot.runs, self._window) as twin:
                return (yield from shoot.content(twin, order))

        self._save(order.view, order.format, content)

    def _save(self, what: str, suffix: str, content: Callable[[], Work[bytes]]) -> None:
        def work(path: Path) -> Work[str]:
            yield from aside(write_atomically, path, (yield from content()))
            return f"Exported {path.name}."

        def chosen(path: Path) -> None:
            self._folder = path.parent
            self._start(f"Exporting {path.name}…", work(path))

        name = f"{suggested_name(self._session.scene.data.name)} {what}.{suffix}"
        suggestion = (self._folder or usual_folder()) / name
        ask_where_to_save(self._window, suggestion, chosen, "Export", f".{suffix}")

    def _start(self, words: str, work: Work[str]) -> None:
        """The work's result is what to tell the user."""
        task = Task(work)
        task.ended.connect(partial(self._tell, task))
        self._tasks = [*(other for other in self._tasks if other.running), task]
        Wait(self._window, words, task)

    def _tell(self, task: Task) -> None:
        if news := task.refusal or task.result:
            self._session.notified.emit(str(news))

    def _cancel(self) -> None:
        for task in self._tasks:
            task.blockSignals(True)  # there may be no window left to hear them
            task.cancel()


def _table(text: Callable[[], str]) -> Work[bytes]:
    # Without the byte-order mark, Excel would garble a name such as x₁.
    return aside(lambda: text().encode("utf-8-sig"))
