"""Which file the user's work belongs to, and whether any of it would be lost."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand

from explorer.gui.session import Session
from explorer.scene.scene import Scene


def content_of(scene: Scene) -> Hashable:
    """Replaying a run drops its resume point, and that is no edit."""
    return replace(scene, resume=None).content_key()


@dataclass(eq=False)
class Document:
    kept: Hashable | None  # the content that can be had again elsewhere, if there is any
    path: Path | None = None


class Documents(QObject):
    """Opening starts another document, and undoing that returns to the one before."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.current = Document(content_of(session.work))
        self._owners: dict[Path, Document] = {}
        session.work_stack.indexChanged.connect(self.changed)

    @property
    def name(self) -> str:
        return self.current.path.name if self.current.path else self._session.work.data.name

    @property
    def unsaved(self) -> bool:
        """Trying settings on points that can be had again is not work to lose."""
        document, work = self.current, self._session.work
        if content_of(work) == document.kept:
            return False
        is_own = work.data.edited or document.kept is None
        return document.path is not None or (is_own and len(work.data) > 0)

    def open(self, action: str, scene: Scene, document: Document, playing: bool) -> None:
        stack = self._session.work_stack
        stack.beginMacro(action)
        stack.push(_Switch(self._make_current, self.current, document))
        self._session.open_scene(action, scene, playing)
        stack.endMacro()

    def bind(self, document: Document, path: Path, scene: Scene) -> None:
        """The file now holds this scene, so no other document may save over it unasked."""
        if (earlier := self._owners.get(path)) and earlier.path == path:
            earlier.kept = earlier.path = None
        self._owners[path] = document
        document.kept, document.path = content_of(scene), path
        self.changed.emit()

    def _make_current(self, document: Document) -> None:
        self.current = document


class _Switch(QUndoCommand):
    def __init__(self, make: Callable[[Document], None], before: Document, after: Document) -> None:
        super().__init__()
        self._make, self._before, self._after = make, before, after

    def undo(self) -> None:
        self._make(self._before)

    def redo(self) -> None:
        self._make(self._after)
