"""Takes pictures, animations, tables and code out of the window."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

if TYPE_CHECKING:
    from explorer.gui.window import Window


class Exports:
    def __init__(self, window: Window) -> None:
        self.menu = QMenu("Export", window)
