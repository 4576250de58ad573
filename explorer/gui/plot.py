"""A plot: two pyqtgraph axes around layers of shapes."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from explorer.data.arrays import Floats
from explorer.engine.shapes import Chart, Shape
from explorer.engine.viewport import Box, Viewport
from explorer.gui.axis import Axis, margin_for
from explorer.gui.shape_painter import ShapePainter, is_vector
from explorer.gui.theme import THEME

BLANK = Chart(Box(-3.5, 3.5, -3.5, 3.5))


class Layer(NamedTuple):
    shapes: Sequence[Shape]
    still: bool = False  # it outlasts many frames, so its pixels are worth keeping


class _Part(QGraphicsItem):
    """A rectangle of the scene that a function paints."""

    def __init__(self, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint, self._rect = paint, QRectF()

    def set_rect(self, rect: QRectF) -> None:
        self.prepareGeometryChange()
        self._rect = rect

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.save()
        try:
            self._paint(painter)
        except Exception:
            sys.excepthook(*sys.exc_info())  # one that reached Qt from here would crash it
        painter.restore()


class Plot(QWidget):
    moved = Signal()  # the viewport changed

    def __init__(self) -> None:
        super().__init__()
        self.chart, self.box, self.area = BLANK, BLANK.box, QRectF(0, 0, 100, 100)
        self.detail: float | None = None  # device pixels per pixel, where not the screen's
        self._layers: list[Layer] = []
        self._kept: dict[int, QPixmap] = {}
        self._graphics = pg.GraphicsView(self)
        self._graphics.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._graphics.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._graphics.setAcceptDrops(False)
        self._graphics.setCacheMode(self._graphics.CacheModeFlag.CacheNone)
        # It paints its own background, so Qt need not paint the card behind it on every frame.
        self._graphics.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        scene = self._graphics.scene()
        self._canvas = _Part(self._paint_layers)
        self._axes = Axis("bottom", scene), Axis("left", scene)
        self._titles = [_Part(partial(self._paint_title, axis)) for axis in self._axes]
        for part in (self._canvas, *self._titles):
            scene.addItem(part)
        self.setMouseTracking(True)
        self.setMinimumSize(140, 100)
        THEME.changed.connect(self._restyle)
        self._restyle()

    @property
    def viewport(self) -> Viewport:
        return Viewport(self.box, int(self.area.width()), int(self.area.height()))

    @property
    def fine_viewport(self) -> Viewport:
        """With a column and a row for each of the device's own pixels."""
        ratio = self.detail or self.devicePixelRatioF()
        return Viewport(
            self.box, round(self.area.width() * ratio), round(self.area.height() * ratio)
        )

    def place_at(self, position: QPointF) -> Floats:
        across, up = position.x() - self.area.left(), self.area.bottom() - position.y()
        result: Floats = np.array([self.box.left, self.box.bottom]) + self.viewport.pixel * [
            across,
            up,
        ]
        return result

    def position_of(self, xy: Floats) -> QPointF:
        across, up = (xy - np.array([self.box.left, self.box.bottom])) / self.viewport.pixel
        return QPointF(self.area.left() + across, self.area.bottom() - up)

    def set_chart(self, chart: Chart) -> None:
        if chart != self.chart:
            self.chart = chart
            self._lay_out()

    def set_layers(self, layers: list[Layer]) -> None:
        if layers == self._layers:  # shapes are equal only to themselves
            return
        staying = {id(layer.shapes) for layer in layers}
        self._kept = {key: pixmap for key, pixmap in self._kept.items() if key in staying}
        self._layers = layers
        self._graphics.viewport().update(self.area.toRect())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._graphics.resize(self.size())
        self._lay_out()

    def _restyle(self) -> None:
        self._graphics.setBackground(THEME.colour("card"))
        for axis in self._axes:
            axis.restyle()
        self._lay_out()

    def _lay_out(self) -> None:
        chart, before = self.chart, self.viewport
        left = margin_for(chart.up_ticks) if chart.up else 0
        bottom = round(37 * THEME.scale) if chart.across else 0
        top = right = round(7 * THEME.scale) if chart.across else 0
        left = left or right
        self.area = QRectF(
            left, top, max(20, self.width() - left - right), max(20, self.height() - top - bottom)
        )
        aspect = chart.ratio * self.area.width() / self.area.height()
        self.box = chart.box.with_aspect(aspect) if aspect else chart.box
        self._canvas.set_rect(self.area)
        self._titles[0].set_rect(QRectF(0, self.height() - bottom / 2, self.width(), bottom / 2))
        self._titles[1].set_rect(QRectF(0, 0, 20 * THEME.scale, self.height()))
        self._axes[0].show(self.area, self.box[:2], chart.across, chart.across_ticks)
        self._axes[1].show(self.area, self.box[2:], chart.up, chart.up_ticks)
        self._kept = {}
        self._graphics.viewport().update()
        if self.viewport != before:
            self.moved.emit()

    def _paint_title(self, axis: Axis, painter: QPainter) -> None:
        axis.paint_title(painter, self.height())

    def _paint_layers(self, painter: QPainter) -> None:
        painter.setClipRect(self.area, Qt.ClipOperation.IntersectClip)
        on_screen = (
            not is_vector(painter) and painter.deviceTransform().m11() == self.devicePixelRatioF()
        )
        for layer in self._layers:
            if layer.still and on_screen and layer.shapes:
                painter.drawPixmap(0, 0, self._pixels_of(layer))
            else:
                ShapePainter(painter, self.area, self.box).paint(layer.shapes)

    def _pixels_of(self, layer: Layer) -> QPixmap:
        ratio, pixmap = self.devicePixelRatioF(), self._kept.get(id(layer.shapes))
        if pixmap is None or pixmap.devicePixelRatio() != ratio:
            pixmap = self._kept[id(layer.shapes)] = QPixmap(self.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                ShapePainter(painter, self.area, self.box).paint(layer.shapes)
        return pixmap
