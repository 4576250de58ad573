"""Opening, saving and recovering the user's work."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explorer.gui.window import Window


class Files:
    def __init__(self, window: Window) -> None:
        window.commands.add("file", "open", "Open…", "Ctrl+O", self.choose_columns)

    def start(self, source: str | None) -> None:
        """Called once the app's window is up, with the file that it was opened on."""

    def choose_columns(self) -> None:
        pass

    def may_close(self) -> bool:
        return True
