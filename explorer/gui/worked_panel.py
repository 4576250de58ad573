"""The step, worked out: typeset formulas on the left, and this step's numbers on the right."""

from collections.abc import Sequence
from functools import cache
from itertools import starmap
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QFrame, QToolTip

from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.shapes import Phrase
from explorer.engine.worked import WORKINGS, WorkedStep
from explorer.engine.worked.sheet import Row, Sheet, Term
from explorer.engine.worked.typeset import Typeset
from explorer.gui.formula import Formula
from explorer.gui.session import Session
from explorer.gui.theme import THEME
from explorer.gui.widgets import plain_tip

# In pixels, before the theme's scale.
MARGIN, GAP, HEADING, FOOT, PITCH = 12, 12, 24, 5, 17
ASCENT, DESCENT = 11, 3  # of the numbers
USUAL_ROWS = 5  # there is always room for these, so that few settings change the height
FORMULA_SHARE = 0.66  # the most of the width that a formula may take
SMALLEST_WHOLE = 2  # pixels by which the numbers may shrink before a vector is cut short
SMALLEST = 3


class Fit(NamedTuple):
    entries: int  # shown of each vector
    shrink: int


class Run(NamedTuple):
    """Text in one ink, placed along a line."""

    left: float
    text: str
    font: QFont
    ink: str


class WorkedPanel(QFrame):
    wants_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("The step, worked out")
        self._session = session
        self.sheet = Sheet("", [])
        self.lines: list[list[Run]] = []  # the heading, then each row's numbers
        self.formula_rects: list[QRect] = []
        self._room = USUAL_ROWS
        self._recipe: object = None  # the model and settings that the sheet is of
        self._formulas: dict[str, Formula] = {}
        self._missing: tuple[str, ...] = ()
        self._tightest: dict[int, Fit] = {}  # by row, while training plays
        THEME.changed.connect(self._restyle)
        self._restyle()

    def text(self) -> str:
        """The heading and the numbers, as they are painted."""
        heading, *rows = ([run.text for run in line] for line in self.lines)
        return "\n".join([" · ".join(heading), *map("".join, rows)])

    def wanted(self) -> list[Picture[Any]]:
        return [WorkedStep(), Typeset(self._missing)] if self._missing else [WorkedStep()]

    def show_frame(self, frame: Frame) -> None:
        sheet = frame.get(WorkedStep) or self._stand_in(frame)
        self._recipe = frame.scene.model, frame.scene.chosen
        room = max(USUAL_ROWS, len(sheet.rows) or self._room) * (frame.scene.kind in WORKINGS)
        arrived = {
            formula: Formula(svg)
            for formula, svg in (frame.get(Typeset) or {}).items()
            if formula not in self._formulas
        }
        self._formulas |= arrived
        formulas = [row.formula for row in sheet.rows]
        same_look = formulas == [row.formula for row in self.sheet.rows] and room == self._room
        has_paused = self._tightest and not self._session.playing
        if sheet != self.sheet or arrived or has_paused or not same_look:
            self.sheet, self._room = sheet, room
            self.setAccessibleDescription(sheet.text())
            if same_look and not arrived:
                self._show_numbers()
            else:
                self._restyle()
        missing = tuple(formula for formula in formulas if formula not in self._formulas)
        if missing != self._missing:
            self._missing = missing
            if missing:
                self.wants_changed.emit()

    def _stand_in(self, frame: Frame) -> Sheet:
        if frame.scene.kind not in WORKINGS:
            return Sheet(frame.scene.kind.title, ["its steps are not worked out here"])
        if frame.problem:
            return Sheet("Nothing to work out yet", ["the formulas appear with a result"])
        still_true = self._recipe == (frame.scene.model, frame.scene.chosen)
        return Sheet("Working…", [], [Row(row.formula) for row in self.sheet.rows if still_true])

    def _restyle(self) -> None:
        self.setFixedHeight(round(THEME.scale * (HEADING + self._room * PITCH + FOOT)))
        self.formula_rects = list(starmap(self._formula_rect, enumerate(self.sheet.rows)))
        self._tightest.clear()
        self._show_numbers()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def showEvent(self, event: QShowEvent) -> None:
        self.wants_changed.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self.sheet.text()), self)
            return True
        return super().event(event)

    def _show_numbers(self) -> None:
        """Repaints only beside the formulas, which are slow to draw."""
        if not self._session.playing:
            self._tightest.clear()
        self.lines = [self._heading(), *starmap(self._numbers, enumerate(self.sheet.rows))]
        inset = self._margin // 2
        right, below = self.width() - inset, round(THEME.scale * DESCENT)
        self.update(QRect(QPoint(inset, 2), QPoint(right, round(THEME.scale * HEADING))))
        for index, rect in enumerate(self.formula_rects):
            left, baseline = rect.right() + 1, int(self._start(index).y())
            top = baseline - round(THEME.scale * ASCENT)
            self.update(QRect(QPoint(left, top), QPoint(right, baseline + below)))

    @property
    def _margin(self) -> int:
        return round(THEME.scale * MARGIN)

    def _start(self, index: int) -> QPointF:
        """Of a row's baseline."""
        pitch = self._room * PITCH / max(len(self.sheet.rows), USUAL_ROWS - 1)
        return QPointF(self._margin, round(THEME.scale * (HEADING + (index + 0.5) * pitch + 5)))

    def _formula_scale(self, formula: Formula) -> float:
        room = self.width() - 2 * self._margin
        # On a narrow card all formulas shrink together, so that they still match.
        usual = min(THEME.scale, max(0.85 * THEME.scale, room / 480))
        return min(usual, FORMULA_SHARE * room / formula.box.width())

    def _formula_rect(self, index: int, row: Row) -> QRect:
        formula, start = self._formulas.get(row.formula), self._start(index)
        if formula is None:
            return QRect(start.toPoint(), QSize(0, 0))
        return formula.place(start, self._formula_scale(formula)).toAlignedRect()

    def _heading(self) -> list[Run]:
        bold, plain = THEME.font(bold=True), THEME.font(small=True)
        room = self.width() - 2 * self._margin
        title = QFontMetricsF(bold).elidedText(self.sheet.title, Qt.TextElideMode.ElideRight, room)
        room -= round(_width(title, bold) + THEME.scale * GAP)
        notes = list(self.sheet.notes)
        while len(notes) > 1 and _width(" · ".join(notes), plain) > room:
            notes.pop()
        note = QFontMetricsF(plain).elidedText(" · ".join(notes), Qt.TextElideMode.ElideRight, room)
        return [Run(self._margin, title, bold, "ink"), *self._flush_right([Phrase(note)], 0)]

    def _numbers(self, index: int, row: Row) -> list[Run]:
        """As much as fits. While training plays a row never loosens again, so nothing flickers."""
        taken = self.formula_rects[index].width() + THEME.scale * GAP
        room = self.width() - 2 * self._margin - taken
        for fit in _fits(row.longest, self._tightest.get(index)):
            runs = self._flush_right(row.phrases(fit.entries), fit.shrink)
            if not runs or self._span(runs) <= room:
                break
        else:
            runs = self._elided(row, room, fit)
        if self._session.playing and row.terms:
            self._tightest[index] = fit
        return runs

    def _span(self, runs: list[Run]) -> float:
        return self.width() - self._margin - runs[0].left

    def _flush_right(self, phrases: Sequence[Phrase], shrink: int) -> list[Run]:
        left, runs = float(self.width() - self._margin), []
        for phrase in reversed(phrases):
            font = _font(THEME.scale, shrink, phrase.bold)
            left -= _width(phrase.text, font)
            runs.append(Run(left, phrase.text, font, phrase.ink))
        return runs[::-1]

    def _elided(self, row: Row, room: float, fit: Fit) -> list[Run]:
        """Drops terms from the front, so that no number is cut and the result stays."""
        for first in range(1, len(row.terms)):
            shorter = row._replace(terms=[Term("…"), *row.terms[first:]])
            runs = self._flush_right(shorter.phrases(fit.entries), fit.shrink)
            if self._span(runs) <= room and not row.terms[first].carries_on:
                return runs
        return self._flush_right([Phrase("…")], 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            starts = [self._start(index) for index in range(len(self.sheet.rows))]
            baselines = [round(THEME.scale * (HEADING - FOOT)), *(start.y() for start in starts)]
            for baseline, runs in zip(baselines, self.lines, strict=True):
                for run in runs:
                    painter.setFont(run.font)
                    painter.setPen(THEME.colour(run.ink))
                    painter.drawText(QPointF(run.left, baseline), run.text)
            for row, start, rect in zip(self.sheet.rows, starts, self.formula_rects, strict=True):
                formula = self._formulas.get(row.formula)
                if formula and event.region().intersects(rect.adjusted(0, 1, 0, -1)):
                    formula.draw(painter, start, self._formula_scale(formula))


def _fits(longest: int, tightest: Fit | None) -> list[Fit]:
    """From the best to the worst, or from the one given."""
    fits = [Fit(longest, shrink) for shrink in range(SMALLEST_WHOLE + 1)]
    fits += [Fit(entries, 0) for entries in range(longest - 1, 2, -1)]
    fits += [Fit(entries, shrink) for entries in (2, 1) for shrink in range(SMALLEST_WHOLE + 1)]
    fits.append(Fit(1, SMALLEST))
    return fits[fits.index(tightest) :] if tightest in fits else fits


@cache
def _font(scale: float, shrink: int, bold: bool) -> QFont:
    font = QFont(THEME.font(small=True, bold=bold))
    font.setPixelSize(font.pixelSize() - round(scale * shrink))
    return font


def _width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)
