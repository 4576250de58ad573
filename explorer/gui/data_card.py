"""The data view with its tools, its classes, its figures and what the run has to say."""

from functools import partial
from typing import Any

from explorer.data.dataset import Task
from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.pictures.figures import Ending, Figures, Remarks
from explorer.engine.shapes import Phrase
from explorer.gui.cards import Card
from explorer.gui.class_chips import ClassChips
from explorer.gui.session import Session
from explorer.gui.views.data import DataView
from explorer.gui.widgets import Button, Words, column, row
from explorer.learn.model import Status

HINTS = {
    Task.CLASSIFY: "Click to add a point. Keys 1 and 2 switch class.",
    Task.REGRESS: "Click to add a point.",
    Task.PROJECT: "Click to add a point.",
}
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
            button.setCheckable(True)
            button.clicked.connect(partial(self.view.set_tool, key))
        self.fit = Button("", "fit", "Fit the view to the data  (F)")
        self.fit.clicked.connect(lambda: self.view.set_camera(None))
        self.chips = ClassChips(session)
        self.figures, self.legend, self.status = Words(small=False), Words(), Words(2)
        self.view.captioned.connect(self.legend.say)
        header = row(*self.tool_buttons.values(), self.fit, self.chips, self.maximize, spacing=0)
        header.insertSpacing(len(self.tool_buttons) + 1, 10)
        header.setStretchFactor(self.chips, 1)
        layout = column(
            header, self.figures, self.view, row(self.legend, self.toggles), self.status, spacing=3
        )
        layout.setStretchFactor(self.view, 1)
        layout.setContentsMargins(11, 6, 7, 6)
        self.setLayout(layout)
        self.follow_scene()

    def wanted(self) -> list[Picture[Any]]:
        return [Figures(), Ending(), Remarks()]

    def show_scene(self) -> None:
        scene = self.session.scene
        self.toggles.offer(self.view.toggles(scene))
        for key, button in self.tool_buttons.items():
            button.setVisible(self.view.tools[key].applies(scene))
            button.setChecked(self.view.tools[key] is self.view.tool)

    def show_frame(self, frame: Frame) -> None:
        numbers = frame.get(Figures)
        working = [Phrase("Working…")] if Figures in frame.pending else []
        self.figures.say(numbers.phrases if numbers else working)
        self.status.say(self._sentences(frame))

    def _sentences(self, frame: Frame) -> list[Phrase]:
        if frame.problem:
            return [Phrase(frame.problem, "ink", bold=True)]
        numbers, ending, phrases = frame.get(Figures), frame.get(Ending), []
        if not self.session.undo_stack.count() and not frame.scene.data.from_table:
            phrases.append(Phrase(HINTS[frame.scene.data.task] + "  ", "accent", bold=True))
        if ending and ending.sentences:
            ink = "mistake" if ending.status in BAD_ENDS else "ink"
            phrases.append(Phrase(" ".join(ending.sentences) + " ", ink))
        elif numbers and numbers.trend:
            phrases.append(Phrase(numbers.trend + " ", "ink"))
        if ending or not frame.scene.is_iterative:
            phrases += [Phrase(remark + " ") for remark in frame.get(Remarks) or []]
        if numbers and numbers.equation:
            is_short = len("".join(phrase.text for phrase in phrases)) < 90
            phrases.append(
                Phrase("\n" * (is_short and bool(phrases)) + numbers.equation, "ink", bold=True)
            )
        return phrases
