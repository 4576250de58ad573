"""The Export menu: takes pictures, animations, tables and code out of the window."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from explorer.engine.script import has_script
from explorer.learn.model import Trait

if TYPE_CHECKING:
    from explorer.gui.export.exporter import Exporter
    from explorer.gui.window import Window


class Exports:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.menu = menu = QMenu("Export", window)
        add = window.commands.add
        add(menu, "picture", "Picture…", "Ctrl+E", lambda: self.exporter.ask_for("png"))
        add(menu, "animation", "Animation…", "Ctrl+Shift+E", lambda: self.exporter.ask_for("gif"))
        add(
            menu, "copy-picture", "Copy the plot", "Ctrl+Shift+C", lambda: self.exporter.copy_plot()
        )
        menu.addSeparator()
        add(menu, "points-csv", "Points as CSV…", "", lambda: self.exporter.save_points())
        add(menu, "history-csv", "History as CSV…", "", lambda: self.exporter.save_history())
        menu.addSeparator()
        add(menu, "python", "Copy as Python", "Ctrl+Shift+P", lambda: self.exporter.copy_script())
        window.commands.menus["file"].addMenu(menu)
        window.session.edited.connect(self._enable)
        self._enable()

    @cached_property
    def exporter(self) -> Exporter:
        from explorer.gui.export.exporter import Exporter

        return Exporter(self._window)

    def _enable(self) -> None:
        scene, actions = self._window.session.scene, self._window.commands.actions
        has_points = bool(len(scene.data))
        actions["points-csv"].setEnabled(has_points)
        actions["history-csv"].setEnabled(has_points and scene.has(Trait.STEPS))
        actions["python"].setEnabled(has_points and has_script(scene))
