"""Drives the real window with real events, and reads its painted pixels."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.gui.theme import THEME

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
NO_KEYS = Qt.KeyboardModifier.NoModifier
HANG_SECONDS = 60


def pixels_of(widget):
    """Rows × columns × RGB, as painted now."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def rgb(ink):
    return np.array(THEME.colour(ink).toTuple()[:3])


class Driver:
    def __init__(self, window):
        self.window, self.session = window, window.session
        self.data = window.data_card.view
        self.faults = []
        window.player.shown.connect(lambda frame: frame.fault and self.faults.append(frame.fault))

    @property
    def scene(self):
        return self.session.scene

    @property
    def frame(self):
        return self.session.frame

    @property
    def step(self):
        return self.frame.progress.step

    @property
    def upper(self):
        return self.window.upper_card.view

    @property
    def lower(self):
        return self.window.lower_card.view

    @property
    def status(self):
        return self.window.data_card.status.text()

    def until(self, condition):
        deadline = time.monotonic() + HANG_SECONDS
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            assert not self.faults, self.faults[0]
            time.sleep(0.001)
            QApplication.processEvents()
        assert not self.faults, self.faults[0]

    def settle(self):
        """Until nothing is left to compute. A run that is playing must end by itself."""
        self.until(lambda: self.window.idle)

    def mouse(self, widget, kind, position, button=LEFT, held=NO_BUTTON):
        where = QPointF(position)
        event = QMouseEvent(kind, where, widget.mapToGlobal(where), button, held, NO_KEYS)
        QApplication.sendEvent(widget, event)

    def press(self, xy, view=None, button=LEFT):
        view = view or self.data
        self.mouse(
            view, QEvent.Type.MouseButtonPress, view.position_of(np.array(xy)), button, button
        )

    def move(self, xy, view=None, held=NO_BUTTON):
        view = view or self.data
        self.mouse(view, QEvent.Type.MouseMove, view.position_of(np.array(xy)), NO_BUTTON, held)

    def release(self, xy, view=None, button=LEFT):
        view = view or self.data
        self.mouse(view, QEvent.Type.MouseButtonRelease, view.position_of(np.array(xy)), button)

    def click(self, xy, view=None):
        """At a place in the view's own units."""
        self.press(xy, view)
        self.release(xy, view)

    def drag(self, start, end, view=None, moves=4):
        self.press(start, view)
        for share in np.linspace(0, 1, moves + 1)[1:]:
            self.move(np.add(start, share * np.subtract(end, start)), view, LEFT)
            QApplication.processEvents()
        self.release(end, view)

    def wheel(self, xy, notches, view=None):
        view = view or self.data
        where, turn = view.position_of(np.array(xy)), QPoint(0, round(120 * notches))
        phase = Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            view,
            QWheelEvent(
                where, view.mapToGlobal(where), QPoint(), turn, NO_BUTTON, NO_KEYS, phase, False
            ),
        )

    def tap(self, button):
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(
            button, LEFT, pos=QPoint(min(8, button.width() // 2), button.height() // 2)
        )

    def keys(self, sequence):
        """A shortcut, such as "Ctrl+Z"."""
        QTest.keySequence(self.window.focusWidget() or self.window, sequence)

    def tool(self, key):
        self.tap(self.window.data_card.tool_buttons[key])

    def tab(self, key):
        """Opens a view, and gives it."""
        card = next(c for c in self.window.cards[1:] if key in c.tabs)
        if card.view.key != key:
            self.tap(card.tabs[key])
        return card.view

    def toggle(self, overlay):
        for toggles in (card.toggles for card in self.window.cards):
            for toggle, action in toggles.actions_for.items():
                if toggle.overlay == overlay and action.isVisible():
                    button = toggles.buttons[toggle]
                    return self.tap(button) if button.isVisible() else action.trigger()
        raise AssertionError(f"{overlay} is not offered")

    def pick(self, picker, value):
        index = picker.findData(value)
        assert index >= 0, f"{value} is not offered"
        picker.setCurrentIndex(index)
        picker.activated.emit(index)

    def choose_model(self, name):
        self.pick(self.window.recipe.models, name)

    def set(self, key, value):
        """Through the setting's own control."""
        control = self.window.recipe.control(key)
        assert control.isVisible()
        if hasattr(control, "picker"):
            self.pick(control.picker, value)
        elif hasattr(control, "box"):
            if control.box.isChecked() != value:
                self.tap(control.box)
        else:
            control.field.selectAll()
            QTest.keyClicks(control.field, str(value))
            QTest.keyClick(control.field, Qt.Key.Key_Return)

    def slide(self, slider, *shares):
        self.mouse(slider, QEvent.Type.MouseButtonPress, slider.position_of(shares[0]), LEFT, LEFT)
        for share in shares[1:]:
            self.mouse(slider, QEvent.Type.MouseMove, slider.position_of(share), NO_BUTTON, LEFT)
            QApplication.processEvents()
        self.mouse(slider, QEvent.Type.MouseButtonRelease, slider.position_of(shares[-1]))

    def shapes(self, name, view=None):
        return [s for drawing in (view or self.data).drawings.values() for s in drawing.named(name)]

    def colour_at(self, xy, view=None):
        view = view or self.data
        position = view.position_of(np.array(xy)) * view.devicePixelRatioF()
        return pixels_of(view)[int(position.y()), int(position.x())]

    def class_at(self, xy, view=None):
        """The class whose colour, or a tint of it, is painted there."""
        tint = self.colour_at(xy, view) - rgb("card")
        hues = np.array([rgb(f"class{label}") - rgb("card") for label in range(10)], float)
        return int((hues @ tint / np.linalg.norm(hues, axis=1)).argmax())
