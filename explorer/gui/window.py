"""The window: lays out the panels, gathers what they want drawn, and hands them each frame."""

from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QFocusEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QMainWindow,
    QMenuBar,
    QSizePolicy,
    QWidget,
)

from explorer.data.dataset import Task
from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.gui.cards import Card, TabbedCard
from explorer.gui.commands import Commands
from explorer.gui.data_card import DataCard
from explorer.gui.export import Exports
from explorer.gui.files import Files
from explorer.gui.lessons import Lessons
from explorer.gui.notice import Notice
from explorer.gui.player import Player
from explorer.gui.presentation import Presentation
from explorer.gui.recipe_panel import RecipePanel
from explorer.gui.session import Session
from explorer.gui.transport import Transport
from explorer.gui.views import LOWER_VIEWS, UPPER_VIEWS
from explorer.gui.views.base import View
from explorer.gui.widgets import Button, column, label, row
from explorer.gui.worked_panel import WorkedPanel
from explorer.scene.scene import Scene
from explorer.scene.sources import with_task

TASKS = {Task.CLASSIFY: "Classify", Task.REGRESS: "Regress", Task.PROJECT: "Project and cluster"}
GAP = 8
ROOMY_WIDTH = 1160  # below this, the top bar gives up words so as to keep its menus


class Panel(Protocol):
    """A part of the window that shows something of each frame."""

    def wanted(self) -> list[Picture[Any]]: ...

    def show_frame(self, frame: Frame) -> None: ...

    def isVisible(self) -> bool: ...


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, scene: Scene, playing: bool = False) -> None:
        super().__init__()
        self.setWindowTitle("ML Explorer")
        self.session = session = Session(scene, playing)
        self.player = Player(session, self._wanted)
        self.recipe = RecipePanel(session)
        self.data_card = DataCard(session)
        self.upper_card = TabbedCard(session, "upper", UPPER_VIEWS)
        self.lower_card = TabbedCard(session, "lower", LOWER_VIEWS)
        self.cards: tuple[Card, ...] = (self.data_card, self.upper_card, self.lower_card)
        self.maximized: Card | None = None
        self.menu_bar = QMenuBar()
        self.commands = Commands(self)
        self.transport = Transport(session, self.player, self.commands.actions)
        self.worked = WorkedPanel(session)
        self.panels: list[Panel] = [self.data_card, self.recipe, self.transport, self.worked]
        self.tasks = {task: Button(title) for task, title in TASKS.items()}
        self._lay_out()
        self.notice = Notice(self)
        self._reported = ""
        self.files = Files(self)
        self.exports = Exports(self)
        self.lessons = Lessons(self)
        self.presentation = Presentation(self)
        self._add_top_buttons()

        self.player.shown.connect(self._show_frame)
        session.notified.connect(self.notice.tell)
        session.edited.connect(self._show_task)
        session.lit_changed.connect(self.player.refresh)
        self.worked.wants_changed.connect(self.player.refresh)
        self.recipe.columns_wanted.connect(self.files.choose_columns)
        self.data_card.view.menu_wanted.connect(self.commands.show_point_menu)
        for card in self.cards:
            card.wants_changed.connect(self.player.refresh)
            card.maximize_wanted.connect(partial(self.maximize, card))
        self.upper_card.emptied.connect(self.arrange)
        self.lower_card.emptied.connect(self.arrange)
        self._show_task()
        self.arrange()
        self.data_card.view.setFocus()

    def _lay_out(self) -> None:
        for task, button in self.tasks.items():
            button.setCheckable(True)
            button.clicked.connect(partial(self._pick_task, task))
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.wordmark = label("ML Explorer ", "title")
        self.top_row = row(self.wordmark, *self.tasks.values(), None, self.menu_bar, None)
        self.top_row.setContentsMargins(4, 0, 0, 0)
        self.top_bar, self.middle, self.side = QWidget(), QWidget(), QWidget()
        self.top_bar.setLayout(self.top_row)
        self.middle_column = column(self.data_card, self.worked, spacing=GAP)
        self.middle_column.setStretch(0, 1)
        self.middle.setLayout(self.middle_column)
        side_column = column(self.upper_card, self.lower_card, spacing=GAP)
        side_column.setStretch(0, 57)
        side_column.setStretch(1, 43)
        self.side.setLayout(side_column)
        self.body = row(self.recipe, self.middle, self.side, spacing=GAP)
        # Stretch alone decides the columns' widths, so that nothing in them can make them jump.
        for part, share in ((self.middle, 60), (self.side, 40)):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            self.body.setStretchFactor(part, share)
        page = column(self.top_bar, self.body, self.transport, spacing=GAP)
        page.setContentsMargins(10, 7, 10, 9)
        centre = QWidget()
        centre.setLayout(page)
        self.setCentralWidget(centre)
        self.setMinimumSize(940, 500)

    def _add_top_buttons(self) -> None:
        actions = self.commands.actions
        self.commands.menus["file"].addSeparator()
        self.commands.add("file", "quit", "Quit", "Ctrl+Q", self.close)
        export = Button("Export", "export", "Pictures, animations, tables and code")
        export.setMenu(self.exports.menu)
        export.setPopupMode(Button.ToolButtonPopupMode.InstantPopup)
        self._top_buttons = [
            Button.for_action(actions["lessons"], "lessons", "Lessons"),
            Button.for_action(actions["open"], "open", "Open"),
            export,
            Button.for_action(actions["present"], "present", "Present"),
        ]
        for button in self._top_buttons:
            self.top_row.addWidget(button)

    @property
    def views(self) -> list[View]:
        """Those on screen."""
        return [card.view for card in self.cards if card.view and card.view.isVisible()]

    @property
    def idle(self) -> bool:
        return self.player.idle and not self.data_card.view.is_animating

    def maximize(self, card: Card | None) -> None:
        """Fills the window with a card, or goes back if it already does."""
        self.maximized = None if card is self.maximized else card
        self.arrange()

    def go_back(self) -> None:
        if self.maximized:
            self.maximize(None)
        elif self.presentation.on:
            self.presentation.toggle()

    def arrange(self) -> None:
        if self.maximized and not self.maximized.view:
            self.maximized = None
        shown = [card for card in self.cards if card.view and self.maximized in (None, card)]
        for card in self.cards:
            card.setVisible(card in shown)
            card.maximize.set_glyph("restore" if card is self.maximized else "maximize")
        self.middle.setVisible(self.data_card in shown)
        self.side.setVisible(self.upper_card in shown or self.lower_card in shown)

    def report(self, fault: str) -> None:
        """A bug of ours. The work is untouched, and the report can be copied."""
        if fault != self._reported:
            self._reported = fault
            cause = fault.strip().splitlines()[-1][:200]
            words = f"Something went wrong inside ML Explorer. Your work is safe. {cause}"
            self.notice.tell(
                words, "Copy the report", lambda: QApplication.clipboard().setText(fault)
            )

    def _wanted(self) -> list[Picture[Any]]:
        panels = [*self.views, *(panel for panel in self.panels if panel.isVisible())]
        return [picture for panel in panels for picture in panel.wanted()]

    def _show_frame(self, frame: Frame) -> None:
        for panel in (*self.views, *self.panels):
            panel.show_frame(frame)
        if frame.fault:
            self.report(frame.fault)

    def _pick_task(self, task: Task) -> None:
        if task is not self.session.scene.data.task:
            self.session.start_over("change the task", lambda scene: with_task(scene, task))
        self._show_task()

    def _show_task(self) -> None:
        for task, button in self.tasks.items():
            button.setChecked(task is self.session.scene.data.task)

    def event(self, event: QEvent) -> bool:
        """Space plays and pauses, unless Tab has put the focus on a button for it to press."""
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if is_space and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(isinstance(self.focusWidget(), QAbstractButton))
            return True
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Qt would hand a vanished control's focus to some button, and Space would press that."""
        focused, plot = self.focusWidget(), self.data_card.view
        if focused and not (focused.isVisible() and focused.isEnabled()):
            (plot if plot.isVisible() else self).setFocus()
            return True
        return super().focusNextPrevChild(forward)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.data_card.view.isVisible():
            self.data_card.view.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.place()
        roomy, styles = self.width() >= ROOMY_WIDTH, Qt.ToolButtonStyle
        self.wordmark.setVisible(roomy)
        for button in self._top_buttons[1:]:
            button.setToolButtonStyle(
                styles.ToolButtonTextBesideIcon if roomy else styles.ToolButtonIconOnly
            )

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_close():
            event.ignore()
            return
        self.player.stop()
        self.closed.emit()
