"""The mode for a lecture hall, and the sheet of shortcuts."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QMenu

from explorer.gui.theme import THEME
from explorer.gui.widgets import column, label, row

if TYPE_CHECKING:
    from explorer.gui.window import Window

SIZE_AT_SCALE_ONE = (1040, 610)  # the least that the views need once the controls are gone
KEYS = "Esc leaves, F4 shows the controls, and Page Down goes on."
GESTURES = {
    "Go round the controls": "Tab",
    "Move the plot’s cursor": "Arrows",
    "…in fine steps": "Alt+Arrows",
    "Click at the cursor": "Enter",
    "Drag from the cursor": "Shift+Arrows",
    "Pick a class": "1 to 9, 0",
    "Zoom": "Wheel",
    "Pan": "Right drag",
    "A point’s menu": "Right click",
}


class Presentation:
    def __init__(self, window: Window) -> None:
        self._window, self.on = window, False
        self._usual_state = window.windowState()
        add = window.commands.add
        window.commands.menus["view"].addSeparator()
        add("view", "present", "Present", "F5", self.toggle).setToolTip("Full screen, for a hall")
        add("view", "controls", "Show or hide the controls", "F4", self._toggle_controls)
        add("view", "worked", "Show or hide the worked step", "W", self._toggle_worked)
        add("run", "next", "Next lesson step, or step", "PgDown", partial(self._click, 1))
        add("run", "previous", "Previous lesson step, or step", "PgUp", partial(self._click, -1))
        add("help", "shortcuts", "Shortcuts", ["F1", "?"], lambda: shortcut_sheet(window).open())

    def toggle(self) -> None:
        window, self.on = self._window, not self.on
        window.top_bar.setHidden(self.on)
        window.recipe.setHidden(self.on)
        if self.on:
            self._usual_state, screen = window.windowState(), window.screen().size()
            width, height = SIZE_AT_SCALE_ONE
            THEME.set_scale(max(1.2, min(screen.width() / width, screen.height() / height, 2)))
            window.showFullScreen()
            window.notice.tell(KEYS)
        else:
            THEME.set_scale(1)
            if window.notice.words.text() == KEYS:
                window.notice.hide()
            window.setWindowState(self._usual_state)

    def _toggle_controls(self) -> None:
        self._window.recipe.setHidden(self._window.recipe.isVisible())
        self._window.player.refresh()

    def _toggle_worked(self) -> None:
        self._window.worked.setHidden(self._window.worked.isVisible())
        self._window.player.refresh()

    def _click(self, way: int) -> None:
        """A clicker's two keys."""
        if not self._window.lessons.turn(way) and self._window.session.scene.is_iterative:
            self._window.player.seek_by(way)


def shortcut_sheet(window: Window) -> QDialog:
    """Made from the menus themselves, so that it cannot go out of date."""
    groups = {name.upper(): _shortcuts_in(menu) for name, menu in window.commands.menus.items()}
    groups["IN THE PLOT"] = GESTURES
    columns = []
    for names in (("FILE", "EDIT", "HELP"), ("TOOLS", "IN THE PLOT"), ("RUN", "VIEW")):
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(3)
        for name in names:
            grid.addWidget(label(name, "heading"), grid.rowCount(), 0)
            for text, keys in groups[name].items():
                line = grid.rowCount()
                grid.addWidget(label(text), line, 0)
                grid.addWidget(label(keys, "title"), line, 1, Qt.AlignmentFlag.AlignRight)
        columns.append(column(grid, None))
    sheet, layout = QDialog(window), row(*columns, spacing=40)
    layout.setContentsMargins(24, 8, 24, 20)
    sheet.setLayout(layout)
    sheet.setWindowTitle("Shortcuts")
    sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return sheet


def _shortcuts_in(menu: QMenu) -> dict[str, str]:
    native = QKeySequence.SequenceFormat.NativeText
    return {
        action.iconText(): action.shortcut().toString(native)
        for action in menu.actions()
        if not action.shortcut().isEmpty()
    }
