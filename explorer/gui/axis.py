"""pyqtgraph's axis, with tick labels that stay short and distinct at any scale."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from explorer.engine.scales import round_up
from explorer.engine.shapes import Ticks
from explorer.gui.theme import THEME
from explorer.learn.words import figure

PIXELS_PER_TICK = {"bottom": 85, "left": 55}


class Axis:
    """Its title is painted as plain text: pyqtgraph's own would read a column's name as HTML."""

    def __init__(self, side: str, scene: Any) -> None:
        self._side, self._title, self._rect = side, "", QRectF()
        self._shown: object = None
        self.item = pg.AxisItem(side, maxTickLength=4)
        self.item.setAcceptHoverEvents(False)
        scene.addItem(self.item)

    def restyle(self) -> None:
        self.item.setPen(pg.mkPen(THEME.colour("faint"), width=THEME.scale, cosmetic=False))
        self.item.setTextPen(THEME.colour("muted"))
        self.item.setStyle(
            tickFont=THEME.font(small=True),
            autoExpandTextSpace=False,
            hideOverlappingLabels=False,
            tickTextOffset=3,
        )

    def show(
        self, plot: QRectF, span: tuple[float, float], title: str, ticks: Ticks | None
    ) -> None:
        wanted = (plot, span, title, ticks, THEME.dark, THEME.scale)
        if wanted == self._shown:
            return
        self._shown, across = wanted, self._side == "bottom"
        length = plot.width() if across else plot.height()
        if ticks is None:
            count = max(2.0, length / (PIXELS_PER_TICK[self._side] * THEME.scale))
            ticks, offset = even_ticks(*span, count)
            title += f" {'−' if offset > 0 else '+'} {abs(offset):,.15g}" if offset else ""
        self._title, self._rect = title, plot
        self.item.setTicks([[tick for tick in ticks if span[0] <= tick[0] <= span[1]]])
        self.item.setRange(*span)
        self.item.setVisible(bool(title))  # first, since a hidden axis takes no size
        depth = (22 if across else 160) * THEME.scale
        if across:
            self.item.setHeight(depth)
            self.item.setGeometry(plot.left(), plot.bottom(), plot.width(), depth)
        else:
            self.item.setWidth(depth)
            self.item.setGeometry(plot.left() - depth, plot.top(), depth, plot.height())

    def paint_title(self, painter: QPainter, height: float) -> None:
        font, plot = THEME.font(small=True), self._rect
        metrics = QFontMetricsF(font)
        room = plot.width() if self._side == "bottom" else plot.height() + 16
        title = metrics.elidedText(self._title, Qt.TextElideMode.ElideMiddle, room)
        painter.save()
        painter.setFont(font)
        painter.setPen(THEME.colour("muted"))
        if self._side == "bottom":
            painter.translate(plot.center().x(), height - metrics.descent() - 1)
        else:
            painter.translate(metrics.ascent(), plot.center().y())
            painter.rotate(-90)
        painter.drawText(QPointF(-metrics.horizontalAdvance(title) / 2, 0), title)
        painter.restore()


def margin_for(ticks: Ticks | None) -> int:
    """The pixels left of a plot. It grows only for long names, so that nothing jumps."""
    metrics = QFontMetricsF(THEME.font(small=True))
    widest = max((metrics.horizontalAdvance(text) for _, text in ticks or ()), default=0)
    return round(max(60 * THEME.scale, widest + 26 * THEME.scale))


def even_ticks(low: float, high: float, count: float) -> tuple[Ticks, float]:
    """Round ticks, and what was taken off their labels where the range is far from 0."""
    spacing = round_up((high - low) / count / 1.3, (1, 2, 5))
    offset = 0.0
    if max(abs(low), abs(high)) > 20_000 * spacing:
        block = round_up(100 * spacing, (1,))
        offset = round(low / block) * block
    multiples = range(
        math.ceil((low - offset) / spacing), math.floor((high - offset) / spacing) + 1
    )
    return [(offset + n * spacing, _short(n * spacing)) for n in multiples], offset


def _short(value: float) -> str:
    if not value or 1e-3 <= abs(value) < 1e5:
        return figure(value, 6)
    mantissa, exponent = f"{value:.4e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}".replace("-", "−")
