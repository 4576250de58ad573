"""The data view with its tools, its classes, its figures and what the run has to say."""

import re
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.pictures.figures import Ending, Figures, Remarks
from explorer.engine.shapes import Phrase, invite
from explorer.gui.cards import Card
from explorer.gui.class_chips import ClassChips, coloured_classes
from explorer.gui.session import Session
from explorer.gui.views.data import DataView
from explorer.gui.widgets import Button, Words, column, row
from explorer.learn.model import Status

HINT = "Click to add a point"
BAD_ENDS = (Status.DIVERGED, Status.STALLED, Status.INFEASIBLE)


class DataCard(Card):
    view: DataView

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = DataView(session)
        self.view.wants_changed.connect(self.wants_changed)
        self.view.tool_changed.connect(self.show_scene)
        self.tool_buttons: dict[str, Button] = {}
        for key, tool in self.view.tools.items():
            button = self.tool_buttons[key] = Button("", key, f"{tool.tip}  ({tool.shortcut})")
            button.setAccessibleName(tool.title)
            button.setObjectName("tool")
            button.setCheckable(True)
            button.clicked.connect(partial(self.view.set_tool, key))
        self.fit = Button("", "fit", "Fit the view to the data  (F)")
        self.fit.setObjectName("tool")
        self.fit.clicked.connect(lambda: self.view.set_camera(None))
        self.chips = ClassChips(session)
        self.figures, self.legend, self.status = Words(small=False), Words(), Words(2)
        self.hinting = True
        self.hint = Words(small=False, right=True)
        self.view.captioned.connect(self.legend.say)
        self._header = row(*self.tool_buttons.values(), self.fit, None, self.maximize, spacing=0)
        self._header.insertSpacing(len(self.tool_buttons) + 1, 8)
        self._second_row, self._footer = row(), row(column(self.legend, self.status, spacing=1))
        self._beside_tools: QWidget | None = None
        figures = row(self.figures, self.hint)
        figures.setStretch(0, 5)
        figures.setStretch(1, 2)
        parts = self._header, self._second_row, figures, self.view, self._footer
        layout = column(*parts, spacing=3)
        layout.setStretchFactor(self.view, 1)
        layout.setContentsMargins(11, 6, 7, 6)
        self.setLayout(layout)
        self.follow_scene()

    def wanted(self) -> list[Picture[Any]]:
        return [Figures(), Ending(), Remarks()]

    def show_scene(self) -> None:
        scene = self.session.scene
        self._share_the_header()
        for key, button in self.tool_buttons.items():
            button.setVisible(self.view.tools[key].applies(scene))
            button.setChecked(self.view.tools[key] is self.view.tool)
        icons = 2 + sum(tool.applies(scene) for tool in self.view.tools.values())
        room = self.width() - icons * self.fit.sizeHint().width() - 30
        self.toggles.offer(self.view.toggles(scene), room)

    def _share_the_header(self) -> None:
        """A few classes stand beside the tools. More get a row, and leave that room to toggles."""
        names = coloured_classes(self.session.scene)
        beside = self.chips if 0 < len(names) <= 3 and len("".join(names)) <= 12 else self.toggles
        self.chips.setVisible(bool(names))
        if beside is not self._beside_tools:
            self._beside_tools, place = beside, len(self.tool_buttons) + 2
            for layout in (self._header, self._second_row, self._footer):
                layout.removeWidget(self.chips)
                layout.removeWidget(self.toggles)
            if beside is self.chips:
                self._header.insertWidget(place, self.chips, 1000)
                self._footer.addWidget(self.toggles, 0, Qt.AlignmentFlag.AlignTop)
            else:
                self._header.insertWidget(place + 1, self.toggles)
                self._second_row.addWidget(self.chips)

    def show_frame(self, frame: Frame) -> None:
        numbers, data = frame.get(Figures), frame.scene.data
        working = [Phrase("Working…")] if Figures in frame.pending else []
        is_newcomer = not (self.session.undo_stack.count() or self.session.in_lesson)
        show_hint = (
            self.hinting and is_newcomer and numbers and data.sample and len(numbers.phrases) <= 4
        )
        self.hint.say([Phrase(HINT, "accent", bold=True)] if show_hint else [])
        self.hint.setVisible(bool(show_hint))
        self.figures.say(numbers.phrases if numbers else working)
        at_start = frame.progress and frame.progress.step == 0 < frame.progress.last
        waiting = self.hinting and at_start and not self.session.playing
        self.status.say([invite("Press Space to train.")] * bool(waiting) + status_phrases(frame))
        # The two share three lines, so the plot above them keeps its size.
        spare_line = not self.legend.fits_one_line() and self.status.fits_one_line()
        self.legend.set_lines(1 + spare_line)
        self.status.set_lines(2 - spare_line)


def status_phrases(frame: Frame) -> list[Phrase]:
    """What the run is doing or why it stopped, and its equation."""
    if frame.problem:
        return [Phrase(frame.problem, "ink", bold=True)]
    if frame.scene.kind.slow and frame.pending:
        return [Phrase(f"{frame.scene.kind.title} is still working. You can carry on meanwhile.")]
    numbers, ending, phrases = frame.get(Figures), frame.get(Ending), []
    if ending and ending.sentences:
        ink = "mistake" if ending.status in BAD_ENDS else "ink"
        phrases.append(Phrase(" ".join(ending.sentences) + " ", ink))
    elif numbers and numbers.trend:
        phrases.append(Phrase(numbers.trend + " ", "ink"))
    phrases += [Phrase(remark + " ") for remark in frame.get(Remarks) or []]
    if numbers and numbers.equation:
        # On a line of its own where there is room, so that it stays put as the sentences change.
        said = "".join(phrase.text for phrase in phrases)
        gap = "\n" if len(said) < 90 and (said or frame.scene.is_iterative) else ""
        phrases.append(Phrase(gap + _in_terms(numbers.equation), "ink", bold=True))
    return phrases


def _in_terms(equation: str) -> str:
    """A line may break only before a term's sign, so that no term is ever shown in part."""
    return re.sub(r"(?<!=) (?!=|[+−] (?![^(]*\)))", "\N{NO-BREAK SPACE}", equation)
