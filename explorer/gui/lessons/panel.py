"""The card that shows one step of a lesson. All that it shows is plain text."""

import re
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QScrollArea, QSizePolicy, QWidget

from explorer.engine.shapes import Phrase
from explorer.gui import recipe_panel
from explorer.gui.theme import THEME
from explorer.gui.widgets import Button, Words, column, label, row
from explorer.scene.lessons.format import MAX_CHOICES, Step

WIDTH, HALL_WIDTH, HEIGHT = 344, 290, 384
STYLE = """
QLabel#step {{ font-weight: 600; font-size: {large}px; }}
QFrame#explanation {{ background: {window}; border-radius: 6px; }}
QPushButton#next[ready="true"] {{ background: {accent}; border-color: {accent}; color: {card}; }}
QPushButton#next[ready="true"]:focus {{ border-color: {ink}; }}
QPushButton[mark="right"] {{ border-color: {feasible}; }}
QPushButton[mark="wrong"] {{ border-color: {mistake}; }}
QLabel[mark="right"] {{ color: {feasible}; }}
QLabel[mark="wrong"] {{ color: {mistake}; }}
"""
INKS = ("window", "accent", "card", "ink", "feasible", "mistake")
EQUATION = re.compile(r"(?<!\S)\S+(?: [=←≥≤<>≈+−×·/] \S+)+")
LONGEST_UNBROKEN = 30  # letters; a longer one might not fit on a line


def paragraph(name: str = "") -> QLabel:
    result = label("", name)
    result.setWordWrap(True)
    result.setMinimumWidth(1)  # a long word must not widen the card
    return result


def reflowed(text: str) -> str:
    """A blank line starts a new one. No line ends inside a short equation such as w + b < 0."""
    lines = (" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))
    return EQUATION.sub(_unbroken, "\n".join(lines))


def _unbroken(equation: re.Match[str]) -> str:
    fits = len(equation[0]) <= LONGEST_UNBROKEN
    return equation[0].replace(" ", "\N{NO-BREAK SPACE}") if fits else equation[0]


def restyle(widget: QWidget, name: str, value: object) -> None:
    """A style sheet reads a property only when the widget is polished."""
    widget.setProperty(name, value)
    widget.style().polish(widget)


class Choice(QPushButton):
    """A button whose words wrap."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.words, self._sign = paragraph(), label("", "title")
        self._row = row(self.words, self._sign)
        self._row.setStretch(0, 1)
        self._row.setContentsMargins(9, 4, 9, 4)
        self.setLayout(self._row)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()

    def offer(self, text: str) -> None:
        self.words.setText(text)
        self.setAccessibleName(text)
        self.mark("")

    def mark(self, mark: str) -> None:
        self._sign.setText({"right": "✓", "wrong": "✗", "": ""}[mark])
        for part in (self, self._sign):
            restyle(part, "mark", mark)


class LessonPanel(QFrame):
    """Its size never follows its words, so the controls below stay put under the mouse."""

    chosen = Signal(int)  # counted from 1

    def __init__(self, controls: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._controls = controls
        self.place, self.title, self.text = Words(small=False), paragraph("step"), paragraph()
        self.verdict, self.explanation = label("", "title"), paragraph()
        self.choices = [Choice() for _ in range(MAX_CHOICES)]
        for number, choice in enumerate(self.choices, start=1):
            choice.clicked.connect(partial(self._choose, number))
        self.leave = Button("", "close", "Leave the lesson, and go back to your own work")
        self.restart = Button("", "reset", "Set this step up again")
        self.back, self.show_me, self.next = map(QPushButton, ("Back", "Show me", "Next"))
        self.next.setObjectName("next")
        for button in (self.back, self.show_me, self.next):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._lay_out()
        self.hide()
        THEME.changed.connect(self._restyle)

    def _lay_out(self) -> None:
        self._plate, page = QFrame(), QWidget()
        self._plate.setObjectName("explanation")
        said = column(self.verdict, self.explanation, spacing=2)
        said.setContentsMargins(9, 6, 7, 7)
        self._plate.setLayout(said)
        words = column(
            self.title, self.text, column(*self.choices, spacing=4), self._plate, None, spacing=9
        )
        words.setContentsMargins(0, 0, 8, 0)
        page.setLayout(words)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setWidget(page)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        header = row(self.place, self.restart, self.leave, spacing=0)
        header.setStretch(0, 1)
        footer = row(self.back, None, self.show_me, self.next, spacing=6)
        footer.setContentsMargins(0, 3, 8, 0)
        layout = column(header, self.scroller, footer, spacing=2)
        layout.setContentsMargins(12, 4, 4, 9)
        self.setLayout(layout)

    def sizeHint(self) -> QSize:
        return QSize(WIDTH, HEIGHT) * THEME.scale

    def show_step(self, lesson: str, step: Step, index: int, count: int) -> None:
        self.place.say([Phrase(f"{index + 1} of {count}  ·  {lesson}")])
        self.title.setText(step.title)
        self.text.setText(reflowed(step.text))
        for number, choice in enumerate(self.choices):
            choice.setVisible(number < len(step.choices))
            choice.offer(step.choices[number] if number < len(step.choices) else "")
        self._plate.hide()
        self.back.setEnabled(index > 0)
        self.show_me.setVisible(bool(step.show or step.choices))
        self.next.setText("Next" if index + 1 < count else "Finish")
        restyle(self.next, "ready", False)
        self.scroller.verticalScrollBar().setValue(0)

    def explain(self, step: Step, done: bool, choice: int | None) -> None:
        """Of the choices, the right one stays, and the user's own."""
        for number, button in enumerate(self.choices[: len(step.choices)], start=1):
            button.mark("right" if number == step.answer else "wrong")
            button.setVisible(number in (step.answer, choice))
        self.verdict.setText("✓ Done" if done else "")
        self.verdict.setVisible(done)
        restyle(self.verdict, "mark", "right")
        self.explanation.setText(reflowed(step.explain))
        self._plate.setVisible(done or bool(self.explanation.text()))
        restyle(self.next, "ready", True)
        QTimer.singleShot(0, self, self._scroll_to_explanation)

    def _choose(self, number: int) -> None:
        if not self.next.property("ready"):
            self.chosen.emit(number)

    def _scroll_to_explanation(self) -> None:
        if self._plate.isVisible():
            self.scroller.verticalScrollBar().setValue(self._plate.y())

    def showEvent(self, event: QShowEvent) -> None:
        self._restyle()

    def hideEvent(self, event: QHideEvent) -> None:
        self._restyle()

    def _restyle(self) -> None:
        """The controls share its column, so they take its width while it shows."""
        if self.isHidden():
            self._controls.setFixedWidth(round(recipe_panel.WIDTH * THEME.scale))
            return
        for part in (self, self._controls):
            part.setFixedWidth(round(max(WIDTH, HALL_WIDTH * THEME.scale)))
        inks = {ink: THEME.colour(ink).name() for ink in INKS}
        self.setStyleSheet(STYLE.format(large=round(1.15 * THEME.font().pixelSize()), **inks))
