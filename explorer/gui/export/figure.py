"""One view as a figure that stands alone: its title, keys and caption, and nothing to click."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.pictures.figures import Ending, Figures, Remarks
from explorer.engine.pictures.points import Points
from explorer.engine.pictures.probe import Neighbourhood
from explorer.engine.shapes import Markers, Phrase, keyed
from explorer.gui.class_chips import coloured_classes
from explorer.gui.data_card import status_phrases
from explorer.gui.export.formats import title_of
from explorer.gui.markers import paint_marker
from explorer.gui.player import Player
from explorer.gui.session import Session
from explorer.gui.theme import THEME
from explorer.gui.views.base import View
from explorer.gui.views.data import DataView
from explorer.gui.widgets import Words, column, row
from explorer.scene.pins import run_labels
from explorer.scene.scene import Scene
from explorer.scene.view import DATA_CAMERA

MARGIN, MOST_LINES, NAME_ROOM = 14, 6, 220


class Figure(QWidget):
    def __init__(self, scene: Scene, kind: type[View]) -> None:
        super().__init__()
        self.session = Session(scene)
        self.player = Player(self.session, self._wanted)
        self.view = kind(self.session)
        self.views = [self.view]
        self.title, self.counter = Words(small=False), Words(small=False, right=True)
        self.classes = ClassKey()
        self.figures, self.pins, self.caption, self.status = (Paragraph() for _ in range(4))
        header = row(self.title, self.counter)
        layout = column(
            header, self.figures, self.view, self.classes, self.pins, self.caption, self.status
        )
        layout.setStretchFactor(self.view, 1)
        layout.setContentsMargins(MARGIN, MARGIN - 4, MARGIN, MARGIN - 4)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self._is_data = isinstance(self.view, DataView)
        self.view.wants_changed.connect(self.player.refresh)
        self.view.captioned.connect(self._show_caption)
        self.player.shown.connect(self._show_frame)

    @property
    def idle(self) -> bool:
        return self.player.idle and not (isinstance(self.view, DataView) and self.view.is_animating)

    def make_room(self) -> bool:
        """For words that don't fit. None is ever taken back, so that an animation holds still."""
        width, parts = self.view.width(), (self.figures, self.pins, self.caption, self.status)
        grown = [part.make_room(width) for part in (self.classes, *parts)]
        return any(grown)

    def _wanted(self) -> list[Picture[Any]]:
        # A neighbourhood only marks where the pointer last was.
        pictures = [each for each in self.view.wanted() if not isinstance(each, Neighbourhood)]
        return pictures + ([Figures(), Ending(), Remarks()] if self._is_data else [Points()])

    def _show_frame(self, frame: Frame) -> None:
        scene, points = self.session.scene, frame.get(Points)
        if points and points.chart and DATA_CAMERA not in scene.view.cameras:
            # Other views look where the data view does, and there may be none to aim it.
            camera = (*points.chart.box, points.chart.ratio)
            self.session.look(scene.view.with_camera(DATA_CAMERA, camera))
        self.view.show_frame(frame)
        subject = f"{scene.kind.title} on {scene.data.name}"
        heading = subject if self._is_data else title_of(type(self.view))
        self.title.say(
            [Phrase(heading, "ink", True), Phrase(f"   {subject}" * (heading != subject))]
        )
        if frame.progress and any(run.is_iterative for run in (scene, *scene.pinned_scenes)):
            self.counter.say([Phrase("step "), Phrase(f"{frame.progress.step:,}", "ink", True)])
        self.counter.setFixedWidth(self.fontMetrics().horizontalAdvance(self.counter.text() + "00"))
        if numbers := frame.get(Figures):
            self.figures.say(numbers.phrases)
        if self._is_data or frame.problem:
            self.status.say(status_phrases(frame))
        self._show_keys(scene)

    def _show_keys(self, scene: Scene) -> None:
        shapes = [shape for layer in self.view.layers() for shape in layer.shapes]
        if any(isinstance(shape, Markers) for shape in shapes):
            names = enumerate(coloured_classes(scene))
            self.classes.names = {n: name for n, name in names if scene.data.class_counts[n]}
        if any(shape.ink.startswith("pin") for shape in shapes):
            present, *pinned = run_labels(scene)
            keys = [("ink", present), *((f"pin{n}", text) for n, text in enumerate(pinned))]
            self.pins.say([phrase for key in keys for phrase in keyed("—", *key)])

    def _show_caption(self, phrases: Sequence[Phrase]) -> None:
        self.caption.say([phrase for phrase in phrases if not phrase.gesture])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), THEME.colour("card"))


class Paragraph(Words):
    """As many lines as its words have needed so far."""

    def __init__(self) -> None:
        super().__init__()
        self._room = 0
        self.hide()

    def make_room(self, width: int) -> bool:
        if not (text := self.text().strip()):
            return False
        metrics = QFontMetrics(THEME.font(small=True, bold=True))  # the widest that they can be
        box = metrics.boundingRect(QRect(0, 0, width, 0), Qt.TextFlag.TextWordWrap, text)
        lines = min(round(box.height() / metrics.lineSpacing()), MOST_LINES)
        if lines <= self._room:
            return False
        self._room = lines
        self.set_lines(lines)
        self.show()
        return True


class ClassKey(QWidget):
    """Each class's marker and name, on as many lines as they take."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[int, str] = {}
        self._entries: list[tuple[int, str, QPointF]] = []
        self._metrics = QFontMetrics(THEME.font(small=True))
        self._pitch = round(1.25 * self._metrics.height())
        self.hide()

    def make_room(self, width: int) -> bool:
        if len(self._entries) == len(self.names):
            return False
        x = y = 0
        room = round(NAME_ROOM * THEME.scale)
        for label, name in self.names.items():
            text = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
            length = self._pitch + self._metrics.horizontalAdvance(text)
            if x and x + length > width:
                x, y = 0, y + self._pitch
            self._entries.append((label, text, QPointF(x, y + self._pitch / 2)))
            x += length + self._pitch
        self.setFixedHeight(y + self._pitch)
        self.show()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(THEME.font(small=True))
            for label, text, at in self._entries:
                paint_marker(
                    painter, at + QPointF(0.4 * self._pitch, 0), label, 0, 11 * THEME.scale
                )
                painter.setPen(THEME.colour("ink"))
                painter.drawText(at + QPointF(self._pitch, self._metrics.capHeight() / 2), text)
