"""Save, Save as, and the question that comes before unsaved work is discarded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer.gui.files.background import Background
from explorer.gui.files.dialogs import Answer, Wait, ask, ask_where_to_save, suggested_name
from explorer.gui.files.document import Document, Documents
from explorer.gui.files.home import usual_folder
from explorer.scene.file import SUFFIX, save_scene
from explorer.scene.scene import Scene

if TYPE_CHECKING:
    from explorer.gui.window import Window

Then = Callable[[], object]


class Saving(QObject):
    saved = Signal(object)  # the path

    def __init__(self, window: Window, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._session, self._documents = window, window.session, documents
        self.writer = Background(self)
        self.writer.refused.connect(self._session.notified)

    def save(self, choose_path: bool = False) -> None:
        """What is on screen. A lesson's scene goes to a file of its own."""
        if self._session.scene is self._session.work:
            self._save(self.work_as_shown(), self._documents.current, choose_path)
        else:
            self._save(self._on_screen(), Document(None), choose_path)

    def before_discarding(self, then: Then) -> None:
        if self.writer.busy:
            self._after_writing(partial(self.before_discarding, then))
        elif self._documents.unsaved:
            save = partial(self._save, self.work_as_shown(), self._documents.current, False, then)
            where = f"to {path.name}" if (path := self._documents.current.path) else "as a scene"
            question = f"Your work has unsaved changes. Save it {where}?"
            ask(self._window, question, {Answer.Save: save, Answer.Discard: then})
        else:
            then()

    def work_as_shown(self) -> Scene:
        work = self._session.work
        return self._on_screen() if work is self._session.scene else work

    def _on_screen(self) -> Scene:
        """While playing, the scene's own step runs ahead of the picture."""
        scene, progress = self._session.scene, self._window.player.progress
        return replace(scene, step=progress.step) if self._session.playing and progress else scene

    def _save(
        self, scene: Scene, document: Document, choose_path: bool, then: Then | None = None
    ) -> None:
        write = partial(self._write, scene, document, then)
        if document.path and not choose_path:
            write(document.path)
        else:
            suggestion = document.path or usual_folder() / (
                suggested_name(scene.data.name) + SUFFIX
            )
            ask_where_to_save(self._window, suggestion, write)

    def _write(self, scene: Scene, document: Document, then: Then | None, path: Path) -> None:
        def written(_: None) -> None:
            self._documents.bind(document, path.resolve(), scene)
            self.saved.emit(path)
            self._session.notified.emit(f"Saved {path.name}.")
            if then:
                self.before_discarding(then)  # it may have been edited meanwhile

        if self.writer.busy:
            self._after_writing(partial(self._write, scene, document, then, path))
        else:
            self.writer.run(partial(save_scene, scene, path), written)
            Wait(self._window, f"Saving {path.name}…", self.writer)

    def _after_writing(self, then: Then) -> None:
        once = Qt.ConnectionType.SingleShotConnection
        self.writer.ended.connect(lambda: QTimer.singleShot(0, self, then), once)
