"""The gallery of lessons, and the panel that leads through one."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explorer.gui.window import Window


class Lessons:
    def __init__(self, window: Window) -> None:
        window.commands.add("help", "lessons", "Lessons…", "Ctrl+L", self.leave)

    def open(self, source: str) -> None:
        """By name or by path."""

    def leave(self) -> None:
        pass

    def turn(self, by: int) -> bool:
        """Goes to the next or the previous step. False if no lesson is open."""
        return False
