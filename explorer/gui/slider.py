"""A slider that jumps to a click, and can mark a limit on its track."""

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from explorer.gui.theme import THEME

NOTCHES, KNOB = 10_000, 6.5
NUDGES: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
}


class Slider(QAbstractSlider):
    """Speaks in shares of its length. It only reports gestures; its owner says where it stands."""

    dragged = Signal(float)
    nudged = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.limit: float | None = None
        self.setAccessibleName(name)
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setRange(0, NOTCHES)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.actionTriggered.connect(lambda: self.dragged.emit(self.sliderPosition() / NOTCHES))

    def show_share(self, share: float, limit: float | None = None) -> None:
        self.setValue(round(NOTCHES * min(max(share, 0), 1)))
        if limit != self.limit:
            self.limit = limit
            self.update()

    def position_of(self, share: float) -> QPointF:
        inset = (KNOB + 1) * THEME.scale
        return QPointF(inset + share * (self.width() - 2 * inset), self.height() / 2)

    def sizeHint(self) -> QSize:
        return QSize(80, 16) * THEME.scale

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            start, end = self.position_of(0).x(), self.position_of(1).x()
            self.dragged.emit(min(max((event.position().x() - start) / (end - start), 0), 1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in NUDGES:
            self.nudged.emit(NUDGES[event.key()])
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        start, here, end = map(self.position_of, (0, self.value() / NOTCHES, 1))
        ink = "accent" if self.hasFocus() else "ink" if self.isEnabled() else "faint"
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)

            def track(left: QPointF, right: QPointF, ink: str, opacity: float = 1) -> None:
                painter.setPen(
                    QPen(THEME.colour(ink, opacity), 4 * THEME.scale, c=Qt.PenCapStyle.RoundCap)
                )
                painter.drawLine(left, right)

            track(start, end, "faint", 0.55)
            track(start, here, ink)
            if self.limit is not None and self.limit <= 1:
                mark = self.position_of(max(self.limit, 0))
                track(mark, end, "mistake", 0.4)
                painter.setPen(QPen(THEME.colour("mistake"), 2))
                painter.drawLine(QPointF(mark.x(), 1), QPointF(mark.x(), self.height() - 1))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(THEME.colour(ink))
            painter.drawEllipse(here, KNOB * THEME.scale, KNOB * THEME.scale)
