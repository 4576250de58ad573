"""Small dialogs. None of them blocks: each calls back with its answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QProgressBar, QPushButton, QWidget

from explorer.gui.widgets import column, label, row
from explorer.scene.file import SUFFIX

if TYPE_CHECKING:
    from explorer.gui.export.task import Task
    from explorer.gui.files.background import Background

Answer = QMessageBox.StandardButton
PATIENCE_MS = 300
TABLES = "*.csv *.tsv *.txt *.data *.dat *.tab *.arff *.xlsx *.xlsm *.xls *.xlsb *.ods"


def ask(window: QWidget, question: str, answers: Mapping[Answer, Callable[[], object]]) -> None:
    """Cancel is always offered, and does nothing."""
    box = QMessageBox(window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("ML Explorer")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    for answer in (*answers, Answer.Cancel):
        box.addButton(answer)
    box.setDefaultButton(Answer.Save if Answer.Save in answers else Answer.Cancel)
    box.finished.connect(lambda code: answers.get(Answer(code), lambda: None)())
    box.open()


def ask_what_to_open(window: QWidget, folder: Path, chosen: Callable[[Path], object]) -> None:
    kinds = f"Tables, scenes and lessons ({TABLES} *.json *.toml);;All files (*)"
    dialog = QFileDialog(window, "Open", str(folder), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _open(dialog, chosen)


def suggested_name(name: str) -> str:
    """A dataset's name as a file's, without a suffix."""
    return re.sub(r"\.[A-Za-z]{3,4}$|[^\w ,.()-]", "", name)[:60] or "scene"


def ask_where_to_save(
    window: QWidget,
    suggestion: Path,
    chosen: Callable[[Path], object],
    title: str = "Save the scene",
    suffix: str = SUFFIX,
) -> None:
    def with_suffix(path: Path) -> None:
        full = path if path.name.lower().endswith(suffix) else path.with_name(path.name + suffix)
        if full != path and full.exists():  # the dialog has asked only about the name as typed
            ask(window, f"{full.name} exists. Replace it?", {Answer.Yes: lambda: chosen(full)})
        else:
            chosen(full)

    dialog = QFileDialog(window, title, str(suggestion.parent), f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(suggestion.name)
    _open(dialog, with_suffix)


def _open(dialog: QFileDialog, chosen: Callable[[Path], object]) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()


class Bar(QProgressBar):
    def __init__(self, background: Background | Task) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName("Progress")
        background.progressed.connect(self._show_share)

    def _show_share(self, share: float) -> None:
        self.setValue(round(100 * share))


class Wait(QDialog):
    """The progress of the job just started. It appears only if that turns out to be slow."""

    def __init__(self, window: QWidget, words: str, background: Background | Task) -> None:
        super().__init__(window)
        self.setWindowTitle("ML Explorer")
        self.setMinimumWidth(360)
        self.cancel = QPushButton("Cancel")
        layout = column(label(words), Bar(background), row(None, self.cancel), spacing=12)
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self.open)
        self._delay.start(PATIENCE_MS)
        self.cancel.clicked.connect(self.reject)
        self.rejected.connect(background.cancel)
        background.ended.connect(self._leave)

    def _leave(self) -> None:
        self._delay.stop()
        self.hide()
        self.deleteLater()
