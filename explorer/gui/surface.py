"""Turns the mouse and the keyboard into the same few gestures, in the plot's own units."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent

from explorer.data.arrays import Floats
from explorer.gui.plot import Plot

LEFT, Key, Modifier = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier
ARROWS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}
STRIDE, FINE_STRIDE, JITTER = 14, 2, 4  # pixels


class Surface(Plot):
    menu_wanted = Signal(object)  # at this global position

    def __init__(self) -> None:
        super().__init__()
        self.key_cursor: Floats | None = None
        self._held: Qt.MouseButton | None = None
        self._anchor = np.zeros(2)  # the place that was taken hold of
        self._pressed_at = QPoint()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def press(self, xy: Floats) -> None:
        self.drag(xy)

    def drag(self, xy: Floats) -> None:
        pass

    def release(self, xy: Floats) -> None:
        pass

    def point_at(self, xy: Floats | None) -> None:
        pass

    def pan(self, by: Floats) -> None:
        pass

    def zoom(self, factor: float, pivot: Floats) -> None:
        pass

    @property
    def is_held(self) -> bool:
        return self._held is not None

    def hold(self, button: Qt.MouseButton, xy: Floats) -> None:
        self._held, self._anchor = button, xy
        if button == LEFT:
            self.press(xy)

    def let_go(self, xy: Floats) -> None:
        held, self._held = self._held, None
        if held == LEFT:
            self.release(xy)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._held and self.area.contains(event.position()):
            self.key_cursor, self._pressed_at = None, event.position().toPoint()
            self.hold(event.button(), self.place_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        xy = self.place_at(event.position())
        if self._held and not event.buttons() & self._held:
            self.let_go(xy)  # the release went elsewhere
        if self._held == LEFT:
            self.drag(xy)
        elif self._held:
            self.pan(self._anchor - xy)
        else:
            self.point_at(xy if self.area.contains(event.position()) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != self._held:
            return
        self.let_go(self.place_at(event.position()))
        is_click = (event.position().toPoint() - self._pressed_at).manhattanLength() < JITTER
        if is_click and event.button() == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(event.globalPosition().toPoint())

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._held:
            self.zoom(0.9985 ** event.angleDelta().y(), self.place_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows move a cursor, finely with Alt. With Shift they drag, and Enter clicks."""
        here, modifiers = self.key_cursor, event.modifiers()
        if here is None or not self.box.holds(here):
            here = self.box.centre
        if event.key() in ARROWS:
            stride = FINE_STRIDE if modifiers & Modifier.AltModifier else STRIDE
            there = here + stride * self.viewport.pixel * ARROWS[event.key()]
            self.key_cursor = np.clip(there, self.box[::2], self.box[1::2])
            if modifiers & Modifier.ShiftModifier:
                self._hold_by_key(here)
                self.drag(self.key_cursor)
            else:
                self.let_go(here)
        elif event.key() in (Key.Key_Return, Key.Key_Enter):
            self.key_cursor = here
            self._hold_by_key(here)
            self.let_go(here)
        else:
            super().keyPressEvent(event)
            return
        self.point_at(self.key_cursor)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Shift and self.key_cursor is not None:
            self.let_go(self.key_cursor)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.key_cursor = self.box.centre
            self.point_at(self.key_cursor)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self.key_cursor is not None:
            self.let_go(self.key_cursor)
            self.key_cursor = None
            self.point_at(None)

    def _hold_by_key(self, xy: Floats) -> None:
        if not self._held:
            self.hold(LEFT, xy)
