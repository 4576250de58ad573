"""The open scene, its undo history, and what the user is pointing at."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from explorer.data.arrays import Ints
from explorer.data.dataset import Dataset
from explorer.data.errors import InputError
from explorer.engine.engine import Frame
from explorer.engine.links import NO_ROWS
from explorer.scene.scene import Resume, Scene
from explorer.scene.view import Overlay, View

UNDO_LIMIT = 500


class Session(QObject):
    changed = Signal()  # the scene, in any way, or whether it is playing
    edited = Signal()  # its content: more than the step or the view
    lit_changed = Signal()
    class_picked = Signal()
    notified = Signal(str)

    def __init__(self, scene: Scene, playing: bool = False) -> None:
        super().__init__()
        self.scene = scene
        self.playing = playing and scene.is_iterative
        self.frame: Frame | None = None  # the newest that the engine has made
        self.work_stack = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self._lesson_stack = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.undo_group = QUndoGroup(self)
        self.undo_group.addStack(self.work_stack)
        self.undo_group.addStack(self._lesson_stack)
        self.undo_group.setActiveStack(self.work_stack)
        self._set_aside: Scene | None = None
        self.active_class = 0
        self.hovered: Ints = NO_ROWS
        self.selected: Ints = NO_ROWS
        self._stroke: object | None = None

    def edit(self, name: str, change: Callable[[Scene], Scene]) -> None:
        """One undoable change. While playing, training carries on from where it stands."""
        before = carried = self.scene
        if self.playing:
            carried = replace(before, resume=self._resume_point())
        try:
            after = change(carried)
        except InputError as refusal:
            self.notified.emit(str(refusal))
            self.edited.emit()  # so that a control goes back to the scene's value
            return
        if after.content_key() == carried.content_key():
            self.edited.emit()
            return
        if not after.has_timeline or (before.is_iterative and not after.is_iterative):
            after = replace(after, step=None)  # there is nothing to watch, so show the result
        elif self.playing and after.resume is None:
            after = replace(after, step=0)
        self.undo_stack.push(_Edit(self, name, before, after, self._stroke))

    def edit_data(self, name: str, change: Callable[[Dataset], Dataset]) -> None:
        self.edit(name, lambda scene: scene.edited(change(scene.data)))

    def start_over(self, name: str, change: Callable[[Scene], Scene]) -> None:
        """A change to another model or dataset, whose training then plays from its start."""
        self.select(NO_ROWS)
        self.playing = True
        self.edit(name, lambda scene: replace(change(scene), resume=None))
        self.set_playing(self.scene.is_iterative)

    def open_scene(self, name: str, scene: Scene, playing: bool = False) -> None:
        """Shows a scene exactly as it is. Undo brings the present one back."""
        self.select(NO_ROWS)
        self.playing = playing
        self.undo_stack.push(_Edit(self, name, self.scene, scene, None))

    @property
    def work(self) -> Scene:
        """The user's own scene, even while a lesson has the window."""
        return self._set_aside or self.scene

    @property
    def in_lesson(self) -> bool:
        return self._set_aside is not None

    @property
    def undo_stack(self) -> QUndoStack:
        return self._lesson_stack if self.in_lesson else self.work_stack

    def lend_to_lesson(self, scene: Scene, playing: bool = False) -> None:
        """Shows a lesson's scene, with an undo history of its own that starts here."""
        self._set_aside = self.work
        self._lesson_stack.clear()
        self._switch(scene, playing)

    def take_back(self) -> None:
        if work := self._set_aside:
            self._set_aside = None
            self._switch(work, playing=False)

    def _switch(self, scene: Scene, playing: bool) -> None:
        self.playing = playing
        self.undo_group.setActiveStack(self.undo_stack)
        self.select(NO_ROWS)
        self._restore(scene)

    def start_by_hand(self, weights: Any) -> None:
        if np.abs(weights).max() < 1e100:
            self.set_playing(False)
            self.edit("set the start", lambda scene: scene.with_start(weights))

    def begin_stroke(self) -> None:
        """The edits from here to `end_stroke` undo as one."""
        self._stroke = object()

    def end_stroke(self) -> None:
        self._stroke = None

    def look(self, view: View) -> None:
        if view != self.scene.view:
            self.scene = replace(self.scene, view=view)
            self.changed.emit()

    def change_view(self, **changes: Any) -> None:
        self.look(replace(self.scene.view, **changes))

    def show_overlay(self, overlay: Overlay, on: bool) -> None:
        self.look(self.scene.view.with_overlay(overlay, on))

    def go_to(self, step: int | None) -> None:
        if step != self.scene.step:
            self.scene = replace(self.scene, step=step)
            self.changed.emit()

    def rewind(self) -> None:
        """Back to step 0, which is before any resume point."""
        self.scene = replace(self.scene, step=0, resume=None)
        self.changed.emit()

    def set_playing(self, playing: bool) -> None:
        if playing != self.playing:
            self.playing = playing
            self.changed.emit()

    def pick_class(self, label: int) -> None:
        if label < len(self.scene.data.class_names):
            self.active_class = label
            self.class_picked.emit()

    @property
    def lit(self) -> Ints:
        return np.union1d(self.hovered, self.selected) if len(self.selected) else self.hovered

    def hover(self, rows: Ints) -> None:
        if not np.array_equal(rows, self.hovered):
            self.hovered = rows
            self.lit_changed.emit()

    def select(self, rows: Ints) -> None:
        self.selected = rows
        self.lit_changed.emit()

    @property
    def live_frame(self) -> Frame | None:
        """The newest frame, unless it belongs to runs that have since been changed."""
        frame = self.frame
        return frame if frame and frame.scene.content_key() == self.scene.content_key() else None

    def _resume_point(self) -> Resume | None:
        frame, step = self.live_frame, self.scene.step
        reached = frame.resume if frame else None
        is_usable = reached and reached.step > 0 and (step is None or reached.step <= step)
        return reached if is_usable else self.scene.resume

    def _restore(self, scene: Scene) -> None:
        if not _holds_same_points(scene.data, self.scene.data):
            self.hovered = self.selected = NO_ROWS
            self.lit_changed.emit()
        self.scene = scene
        self.playing = self.playing and scene.is_iterative
        self.active_class = min(self.active_class, len(scene.data.class_names) - 1)
        self.edited.emit()
        self.changed.emit()


def _holds_same_points(a: Dataset, b: Dataset) -> bool:
    """So that a row's number still means the point that it did, wherever that has moved."""
    return (len(a), a.name, a.task, a.sample) == (len(b), b.name, b.task, b.sample)


class _Edit(QUndoCommand):
    def __init__(
        self, session: Session, name: str, before: Scene, after: Scene, stroke: object | None
    ) -> None:
        super().__init__(name)
        self._session, self._before, self._after, self._stroke = session, before, after, stroke
        self._moves_view = before.view != after.view

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or not self._stroke or other._stroke is not self._stroke:
            return False
        self._after = other._after
        self._moves_view |= other._moves_view
        return True

    def undo(self) -> None:
        self._show(self._before)

    def redo(self) -> None:
        self._show(self._after)

    def _show(self, scene: Scene) -> None:
        """Panning is no edit, so the view stays unless the edit itself changed it."""
        view = scene.view if self._moves_view else self._session.scene.view
        self._session._restore(replace(scene, view=view))
