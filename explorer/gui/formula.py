"""A typeset formula, drawn as outlines so that it is sharp at any size."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from explorer.engine.worked.typeset import INK
from explorer.gui.theme import THEME


class Formula:
    def __init__(self, svg: str) -> None:
        self._svg = svg
        self._renderers: dict[bool, QSvgRenderer] = {}  # for the light theme and the dark one
        self.box = self._renderer().viewBoxF()  # around the start of the baseline

    def place(self, start: QPointF, scale: float) -> QRectF:
        return QRectF(start + self.box.topLeft() * scale, self.box.size() * scale)

    def draw(self, painter: QPainter, start: QPointF, scale: float) -> None:
        self._renderer().render(painter, self.place(start, scale))

    def _renderer(self) -> QSvgRenderer:
        if THEME.dark not in self._renderers:
            inked = self._svg.replace(f'"{INK}"', f'"{THEME.colour("ink").name()}"')
            self._renderers[THEME.dark] = QSvgRenderer(inked.encode())
        return self._renderers[THEME.dark]
