"""Every way in: a new canvas, a file, the clipboard, a drop, and recovered work."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtWidgets import QApplication

from explorer.data import edits
from explorer.data.dataset import Dataset
from explorer.gui.files.background import Background
from explorer.gui.files.dialogs import Wait, ask_what_to_open
from explorer.gui.files.document import Document, Documents, content_of
from explorer.gui.files.home import usual_folder
from explorer.gui.files.saving import Saving
from explorer.gui.files.wording import summary_of
from explorer.scene.file import is_scene_file, load_scene
from explorer.scene.lessons import is_lesson
from explorer.scene.scene import Scene
from explorer.scene.sources import EXAMPLES, named_dataset, with_dataset

if TYPE_CHECKING:
    from explorer.gui.window import Window


def can_open(content: QMimeData) -> bool:
    if content.hasUrls():
        return all(url.isLocalFile() for url in content.urls())
    return content.hasText()


class Opening(QObject):
    opened = Signal(object)  # a file's path
    recovered = Signal(object)  # an abandoned copy's

    def __init__(self, window: Window, documents: Documents, saving: Saving) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._documents, self._saving = documents, saving
        self.reader = Background(self)
        self.reader.refused.connect(self._session.notified)

    def new(self) -> None:
        def start() -> None:
            work = self._session.work
            scene = with_dataset(work, edits.clear(named_dataset(EXAMPLES[work.data.task])))
            self._show("new scene", scene, Document(content_of(scene)), train=True)

        self._saving.before_discarding(start)

    def browse(self) -> None:
        ask_what_to_open(self._window, usual_folder(), self.open_path)

    def open_path(self, path: Path) -> None:
        if is_scene_file(path):
            self._load(path, partial(self._show_saved, path))
        elif is_lesson(str(path.absolute())):
            self._window.lessons.open(str(path))
        else:
            self._preview(path)

    def recover(self, copy: Path) -> None:
        def show(scene: Scene) -> None:
            self._show("recover", scene, Document(None))
            self.recovered.emit(copy)

        self._load(copy, show)

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content and can_open(content):
            self.take(content)
        else:
            self._session.notified.emit("There is no table to paste. Copy some cells first.")

    def take(self, content: QMimeData) -> None:
        if not content.hasUrls():
            self._preview(content.text())
        elif len(content.urls()) == 1:
            self.open_path(Path(content.urls()[0].toLocalFile()))
        else:
            self._session.notified.emit("Open one file at a time.")

    def choose_columns(self) -> None:
        from explorer.gui.files.preview import ColumnsDialog

        def use(data: Dataset) -> None:
            self._session.start_over("choose columns", lambda scene: with_dataset(scene, data))
            self._session.notified.emit(summary_of(data))

        ColumnsDialog(self._window, self._session.scene.data, use).open()

    def _load(self, path: Path, show: Callable[[Scene], None]) -> None:
        """The question comes second, so that a file that won't open costs nothing."""
        self.reader.cancel()
        self.reader.run(
            partial(load_scene, path),
            lambda scene: self._saving.before_discarding(partial(show, scene)),
        )
        Wait(self._window, f"Opening {path.name}…", self.reader)

    def _show_saved(self, path: Path, scene: Scene) -> None:
        document = Document(None)
        self._documents.bind(document, path.resolve(), scene)
        self._show("open", scene, document)
        self.opened.emit(path.resolve())

    def _preview(self, source: Path | str) -> None:
        from explorer.gui.files.preview import ImportDialog

        def show(data: Dataset) -> None:
            scene = with_dataset(self._session.work, data)
            if isinstance(source, Path):
                self._show("open", scene, Document(content_of(scene)), train=True)
                self.opened.emit(source.resolve())
            else:
                self._show("paste", scene, Document(None), train=True)
            self._session.notified.emit(summary_of(data))

        self.reader.cancel()
        ImportDialog(
            self._window, source, lambda data: self._saving.before_discarding(partial(show, data))
        ).open()

    def _show(self, action: str, scene: Scene, document: Document, train: bool = False) -> None:
        playing = train and scene.is_iterative
        self._window.lessons.leave()
        self._documents.open(
            action, replace(scene, step=0) if playing else scene, document, playing
        )
