"""Opening, saving and recovering the user's work."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent

from explorer.gui.files import home
from explorer.gui.files.dialogs import Answer, ask
from explorer.gui.files.document import Documents
from explorer.gui.files.opening import Opening, can_open
from explorer.gui.files.recovery import Recovery, abandoned_copies, discard_copies
from explorer.gui.files.saving import Saving
from explorer.gui.files.wording import summary_of
from explorer.gui.widgets import literal
from explorer.scene.file import is_scene_file
from explorer.scene.scene import Scene

if TYPE_CHECKING:
    from explorer.gui.window import Window


class Files(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self.documents = Documents(self._session, self)
        self.saving = Saving(window, self.documents)
        self.opening = Opening(window, self.documents, self.saving)
        self.recovery: Recovery | None = None  # until `start`, the window leaves no trace on disk
        self._asks_before_closing = False
        self._lesson: str | None = None
        self._add_menu()
        self.documents.changed.connect(self._show_title)
        self._show_title()
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def start(self, source: str | None, hands_back: bool = False) -> None:
        """Called once the app's window is up, with the file that it was opened on.

        A window that hands its scene back to Python loses nothing by closing, so it won't ask.
        """
        self._asks_before_closing = not hands_back
        self.recovery = Recovery(self, self._unsaved_work)
        self.recovery.failed.connect(self._session.notified)
        self.documents.changed.connect(self.recovery.note_change)
        self.opening.recovered.connect(self.recovery.take_over)
        self.opening.opened.connect(home.note_recent)
        self.saving.saved.connect(home.note_recent)
        work, path = self._session.work, Path(source).resolve() if source else None
        if path:
            home.note_recent(path)
        news = ""
        if path and is_scene_file(Path(str(source))):
            self.documents.bind(self.documents.current, path, work)
        elif work.data.notes:
            self._session.notified.emit(news := summary_of(work.data))
        self._offer_recovery(news)

    def name_lesson(self, title: str | None) -> None:
        """While a lesson has the window, the title is its own."""
        self._lesson = title
        self._show_title()

    def choose_columns(self) -> None:
        self.opening.choose_columns()

    def may_close(self) -> bool:
        """Where there is something to ask or to wait for, the window is closed again after it."""
        if self.saving.writer.busy or (self._asks_before_closing and self.documents.unsaved):
            self.saving.before_discarding(self._close)
            return False
        self.opening.reader.cancel()
        self.saving.writer.stop()
        if self.recovery:
            self.recovery.clear()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QDropEvent) and can_open(event.mimeData())):
            return False
        # Taken as a move, a drop would let its source delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self.opening.take(event.mimeData())
        return True

    def _close(self) -> None:
        self._asks_before_closing = False
        QTimer.singleShot(0, self, self._window.close)

    def _unsaved_work(self) -> Scene | None:
        return self.saving.work_as_shown() if self.documents.unsaved else None

    def _show_title(self) -> None:
        name = f"Lesson: {self._lesson}" if self._lesson else self.documents.name
        name = name.replace("[*]", "[*][*]")  # Qt's place for the modified mark
        self._window.setWindowTitle(f"{name}[*] – ML Explorer")
        self._window.setWindowModified(self.documents.unsaved and not self._lesson)

    def _add_menu(self) -> None:
        add, menu = self._window.commands.add, self._window.commands.menus["file"]
        add(menu, "new", "New", "Ctrl+N", self.opening.new)
        add(menu, "open", "Open…", "Ctrl+O", self.opening.browse).setToolTip(
            "Open a table or a saved scene"
        )
        self.recent_menu = menu.addMenu("Open recent")
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.recover_menu = menu.addMenu("Recover unsaved work")
        self.recover_menu.aboutToShow.connect(self._list_abandoned)
        add(menu, "paste", "Paste a table", "Ctrl+V", self.opening.paste)
        menu.addSeparator()
        add(menu, "save", "Save", "Ctrl+S", self.saving.save)
        add(menu, "save-as", "Save as…", "Ctrl+Shift+S", partial(self.saving.save, True))
        menu.addSeparator()

    def _list_recent(self) -> None:
        menu, paths = self.recent_menu, home.recent_files()
        menu.clear()
        for path in paths:
            title = literal(f"{path.name}  ({path.parent})")
            menu.addAction(title, partial(self.opening.open_path, path))
        menu.addSeparator()
        menu.addAction("Clear the list", home.forget_recent).setEnabled(bool(paths))

    def _list_abandoned(self) -> None:
        menu, copies = self.recover_menu, abandoned_copies()
        menu.clear()
        for copy, time in copies.items():
            menu.addAction(f"From {_moment(time)}", partial(self.opening.recover, copy))
        menu.addSeparator()
        answers = {Answer.Discard: partial(discard_copies, list(copies))}
        question = "Discard all the work that is waiting to be recovered? This cannot be undone."
        discard = menu.addAction("Discard all…", partial(ask, self._window, question, answers))
        discard.setEnabled(bool(copies))

    def _offer_recovery(self, news: str) -> None:
        """The offer takes the notice over, so it repeats any news that was there."""
        if copies := abandoned_copies():
            newest, time = next(iter(copies.items()))
            others = f", with {len(copies) - 1} more," if len(copies) > 1 else ""
            words = (
                f"{news}\nUnsaved work from {_moment(time)} can be recovered. It waits{others} "
                "under File → Recover unsaved work until you discard it."
            )
            self._window.notice.tell(
                words.strip(), "Recover", partial(self.opening.recover, newest)
            )


def _moment(time: float) -> str:
    moment = datetime.fromtimestamp(time)
    return f"{moment.day} {moment:%B, %H:%M:%S}"
