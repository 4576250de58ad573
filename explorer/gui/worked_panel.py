"""The step, worked out."""

from typing import Any

from PySide6.QtWidgets import QFrame

from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.gui.session import Session


class WorkedPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFixedHeight(104)

    def wanted(self) -> list[Picture[Any]]:
        return []

    def show_frame(self, frame: Frame) -> None:
        pass
