"""Small widgets that the whole window uses."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QFontMetrics,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QSizePolicy,
    QToolButton,
    QToolTip,
    QWidget,
)

from explorer.engine.shapes import Phrase
from explorer.gui.icons import SIDE, icon
from explorer.gui.theme import THEME


def plain_tip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like any, so it always gets escaped HTML."""
    return f"<qt>{escape(text)}</qt>".replace("\n", "<br>")


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str, name: str = "") -> QLabel:
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setObjectName(name)
    return result


def card() -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    return frame


def _stacked(
    direction: QBoxLayout.Direction, parts: Sequence[QWidget | QLayout | None], spacing: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: QWidget | QLayout | None, spacing: int = 4) -> QBoxLayout:
    """None is a gap that takes up the slack."""
    return _stacked(QBoxLayout.Direction.LeftToRight, parts, spacing)


def column(*parts: QWidget | QLayout | None, spacing: int = 4) -> QBoxLayout:
    return _stacked(QBoxLayout.Direction.TopToBottom, parts, spacing)


class Button(QToolButton):
    """Flat, with an icon that follows the theme. Tab gives it the focus; a click does not."""

    def __init__(
        self, text: str, glyph: str | int | None = None, tip: str = "", ink: str = "ink"
    ) -> None:
        super().__init__()
        self._glyph, self._ink = glyph, ink
        self.setText(literal(text))
        self.setAccessibleName(text or tip)
        self.setToolTip(plain_tip(tip) if tip else "")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        style = Qt.ToolButtonStyle
        with_text = style.ToolButtonTextOnly if glyph is None else style.ToolButtonTextBesideIcon
        self.setToolButtonStyle(with_text if text else style.ToolButtonIconOnly)
        THEME.changed.connect(self._restyle)
        self._restyle()

    @staticmethod
    def for_action(action: QAction, glyph: str, text: str = "", ink: str = "ink") -> "Button":
        keys = action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)
        button = Button(text, glyph, action.toolTip() + (f"  ({keys})" if keys else ""), ink)
        button.setAccessibleName(action.iconText())
        button.setEnabled(action.isEnabled())
        button.clicked.connect(action.trigger)
        action.enabledChanged.connect(button.setEnabled)
        return button

    def set_glyph(self, glyph: str) -> None:
        if glyph != self._glyph:
            self._glyph = glyph
            self._restyle()

    def _restyle(self) -> None:
        if self._glyph is not None:
            self.setIcon(icon(self._glyph, self._ink))
            self.setIconSize(QSize(SIDE, SIDE) * THEME.scale)


class Picker(QComboBox):
    """A list of titled values. The wheel scrolls the panel that it is in, and changes nothing."""

    opened = Signal()

    def __init__(self, name: str, picked: Callable[[str], None]) -> None:
        super().__init__()
        self._options: dict[str, str] = {}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(20)
        self.setMinimumContentsLength(6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda index: picked(self.itemData(index)))

    def offer(self, options: dict[str, str], chosen: str) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            for value, title in options.items():
                self.addItem(title, value)
        self.setCurrentIndex(self.findData(chosen))

    def showPopup(self) -> None:
        self.opened.emit()
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Words(QWidget):
    """Live text in several inks. It is never markup, and changing it never moves the layout."""

    def __init__(self, lines: int = 1, small: bool = True, right: bool = False) -> None:
        super().__init__()
        self.phrases: Sequence[Phrase] = ()
        self._lines, self._small, self._right = lines, small, right
        self._cut_short = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        THEME.changed.connect(self._restyle)
        self._restyle()

    def text(self) -> str:
        return "".join(phrase.text for phrase in self.phrases)

    def say(self, phrases: Sequence[Phrase]) -> None:
        if phrases != self.phrases:
            self.phrases = phrases
            self.setAccessibleName(self.text())
            self.update()

    def set_lines(self, lines: int) -> None:
        if lines != self._lines:
            self._lines = lines
            self._restyle()

    def fits_one_line(self) -> bool:
        text, metrics = self.text().rstrip(), QFontMetrics(THEME.font(self._small, bold=True))
        return "\n" not in text and metrics.horizontalAdvance(text) <= self.width()

    def _restyle(self) -> None:
        self._pitch = round(1.35 * THEME.font(self._small).pixelSize())
        self.setFixedHeight(self._lines * self._pitch + 1)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._cut_short:
            QToolTip.showText(event.globalPos(), plain_tip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        layout = self._laid_out(0)
        if self._cut_short:
            layout = self._laid_out(1.5 * THEME.font(self._small).pixelSize())
        with QPainter(self) as painter:
            painter.setPen(THEME.colour("ink"))
            painter.setFont(THEME.font(self._small, bold=True))
            for index in range(layout.lineCount()):
                layout.lineAt(index).draw(painter, QPointF())
            if self._cut_short:
                last = layout.lineAt(layout.lineCount() - 1)
                end = last.naturalTextRect().right()
                painter.drawText(QPointF(end, last.y() + last.ascent()), " …")

    def _laid_out(self, spare: float) -> QTextLayout:
        """With so many pixels left free at the end of the last line."""
        layout = QTextLayout(
            self.text().replace("\n", "\N{LINE SEPARATOR}"), THEME.font(self._small)
        )
        option = QTextOption(
            Qt.AlignmentFlag.AlignRight if self._right else Qt.AlignmentFlag.AlignLeft
        )
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        spans, length = [], 0
        for phrase in self.phrases:
            span, look = QTextLayout.FormatRange(), QTextCharFormat()
            look.setForeground(THEME.colour(phrase.ink))
            look.setFontWeight(THEME.font(bold=phrase.bold).weight())
            span.start, span.length, span.format = (
                length,
                len(phrase.text.encode("utf-16-le")) // 2,
                look,
            )
            spans.append(span)
            length += span.length
        layout.setFormats(spans)
        layout.beginLayout()
        placed = 0
        while layout.lineCount() < self._lines and (line := layout.createLine()).isValid():
            line.setLineWidth(self.width() - (spare if layout.lineCount() == self._lines else 0))
            line.setPosition(QPointF(0, (layout.lineCount() - 1) * self._pitch))
            placed += line.textLength()
        layout.endLayout()
        self._cut_short = placed < length
        return layout
