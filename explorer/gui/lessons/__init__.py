"""Leads through a lesson: sets each step up, notices when it is done, and gives the work back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from explorer.data.errors import InputError
from explorer.engine.engine import Frame
from explorer.engine.goals import Attempt, GoalMet
from explorer.engine.picture import Picture
from explorer.gui.lessons.panel import LessonPanel
from explorer.gui.lessons.spotlight import Spotlight
from explorer.gui.widgets import column
from explorer.scene.lessons import Staged, load_lesson
from explorer.scene.lessons.changes import changed, class_named

if TYPE_CHECKING:
    from explorer.gui.lessons.gallery import Gallery
    from explorer.gui.window import Window


class Lessons:
    def __init__(self, window: Window) -> None:
        self._window, self._session = window, window.session
        self._title = ""
        self.steps: list[Staged] = []  # empty while no lesson is open
        self.index = 0
        self.explained = False
        self._attempt: Attempt | None = None
        self._users_tool = ("add", 0)  # and their active class
        self.gallery: Gallery | None = None
        self.panel = panel = LessonPanel(window.recipe)
        self.spotlight = Spotlight(window.recipe, window.session)
        panel.chosen.connect(self._reveal)
        panel.show_me.clicked.connect(lambda: self._reveal())
        panel.restart.clicked.connect(lambda: self.go_to(self.index))
        panel.back.clicked.connect(lambda: self.go_to(self.index - 1))
        panel.next.clicked.connect(self._go_on)
        panel.leave.clicked.connect(self.leave)
        # Above the controls, since a fourth column would crush the plots.
        window.body.removeWidget(window.recipe)
        left = column(panel, window.recipe, spacing=window.body.spacing())
        left.setStretchFactor(window.recipe, 1)
        window.body.insertLayout(0, left)
        window.panels.append(self)
        window.commands.add("help", "lessons", "Lessons…", "Ctrl+L", self.open_gallery)
        self._leave_action = window.commands.add(
            "help", "leave-lesson", "Leave the lesson", "Ctrl+Shift+L", self.leave
        )
        self._leave_action.setEnabled(False)

    def open_gallery(self) -> None:
        from explorer.gui.lessons.gallery import Gallery

        if not self.gallery:
            self.gallery = Gallery(self._window, self.open)
        self.gallery.open()

    def open(self, source: str) -> None:
        """By name or by path."""
        try:
            lesson, steps = load_lesson(source)
        except InputError as refusal:
            self._window.notice.tell(str(refusal))
            return
        if not self.steps:
            self._users_tool = self._window.data_card.view.tool.key, self._session.active_class
        self._title, self.steps = lesson.title, steps
        self._window.files.name_lesson(self._title)
        self._leave_action.setEnabled(True)
        self.panel.show()
        self.go_to(0)

    def leave(self) -> None:
        if self.steps:
            self.steps, self._attempt = [], None
            self._leave_action.setEnabled(False)
            self.panel.hide()
            self.spotlight.aim(None)
            self._session.take_back()
            self._window.files.name_lesson(None)
            self._pick_up(*self._users_tool)

    def turn(self, by: int) -> bool:
        """A clicker's key: forward shows the answer first. False if no lesson is open."""
        if not self.steps:
            return False
        if by > 0 and not self.explained:
            self._reveal()
        elif 0 <= self.index + by < len(self.steps):
            self.go_to(self.index + by)
        return True

    def go_to(self, index: int) -> None:
        step, before, after = self.steps[index]
        self.index, self.explained = index, False
        self._attempt = Attempt(step.goal, after) if step.goal else None
        self._window.maximize(None)
        self._session.lend_to_lesson(before, step.scene.play)
        name = step.active_class
        self._pick_up(step.tool, 0 if name is None else class_named(before.data, name))
        self.panel.show_step(self._title, step, index, len(self.steps))
        self.spotlight.aim(step if step.goal else None)
        if not (step.choices or step.show):
            self._explain()

    def isVisible(self) -> bool:
        return bool(self.steps)

    def wanted(self) -> list[Picture[Any]]:
        return [GoalMet(self._attempt)] if self._attempt else []

    def show_frame(self, frame: Frame) -> None:
        is_present = frame is self._session.live_frame and frame.arrived
        if self._attempt and is_present and frame.get(GoalMet) is self._attempt:
            self._explain(done=True)

    def _go_on(self) -> None:
        if self.index + 1 < len(self.steps):
            self.go_to(self.index + 1)
        else:
            self.leave()
            self.open_gallery()
            assert self.gallery
            self.gallery.suggest_after(self._title)

    def _reveal(self, choice: int | None = None) -> None:
        """Does what the step asks for, or shows what it asked about."""
        (step, before, _), present = self.steps[self.index], self._session.scene
        if step.show:
            if present.data is before.data and present.scales is before.scales:
                before = before.viewed(cameras=present.view.cameras)  # so that nothing jumps
            self._session.open_scene("show me", changed(before, step.show), step.show.play)
            self.spotlight.aim(step)
        self._explain(choice=choice)

    def _explain(self, done: bool = False, choice: int | None = None) -> None:
        self.explained, self._attempt = True, None
        self.panel.explain(self.steps[self.index].step, done, choice)

    def _pick_up(self, tool: str, active_class: int) -> None:
        view = self._window.data_card.view
        view.set_tool(tool if view.tools[tool].applies(self._session.scene) else "add")
        self._session.pick_class(active_class)
