"""Paints shapes. They are mapped to pixels here, in doubles, so Qt never meets a wild number."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPaintEngine, QPainter, QPen, QPolygonF

from explorer.data.arrays import Floats
from explorer.engine.shapes import Areas, Arrow, Dots, Lines, Markers, Raster, Shape, Text
from explorer.engine.viewport import Box
from explorer.gui import stamps
from explorer.gui.markers import paint_dot, paint_marker
from explorer.gui.theme import THEME

FEW, CROWD = 24, 5000  # marks: fewer are drawn one by one, and more as specks
MARGIN, FAR = 40.0, 1e7  # pixels beyond the plot's edge


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


class ShapePainter:
    def __init__(self, painter: QPainter, rect: QRectF, box: Box) -> None:
        self.painter, self.rect, self.vector = painter, rect, is_vector(painter)
        self._origin = np.array([box.left, box.top])
        self._corner = np.array([rect.left(), rect.top()])
        self._scale = np.array([rect.width() / box.width, -rect.height() / box.height])
        self._low = self._corner - MARGIN
        self._high = self._corner + np.array([rect.width(), rect.height()]) + MARGIN
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def pixels(self, xy: Any) -> Floats:
        result: Floats = (np.asarray(xy, float) - self._origin) * self._scale + self._corner
        return result

    def paint(self, shapes: Iterable[Shape]) -> None:
        with np.errstate(all="ignore"):
            for shape in shapes:
                match shape:
                    case Raster():
                        self._raster(shape)
                    case Lines():
                        self._lines(shape)
                    case Areas():
                        self._areas(shape)
                    case Dots():
                        self._marks(
                            self.pixels(shape.xy),
                            paint_dot,
                            (shape.style, shape.ink, shape.size * THEME.scale),
                        )
                    case Markers():
                        self._markers(shape)
                    case Arrow():
                        self._arrow(shape)
                    case Text():
                        self._text(shape)

    def _raster(self, raster: Raster) -> None:
        left, right, bottom, top = raster.box
        corners = self.pixels([[left, top], [right, bottom]])
        if not (np.abs(corners) < FAR).all():
            return
        pixels = THEME.palette(raster.palette).take(raster.codes[::-1])
        image = stamps.image_of(pixels)
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, raster.smooth)
        self.painter.setOpacity(raster.opacity)
        self.painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image)
        self.painter.restore()

    def _lines(self, lines: Lines) -> None:
        if not len(lines.paths):
            return
        if isinstance(lines.paths, np.ndarray):
            ends = lines.paths
        else:
            ends = np.concatenate([np.stack([path[:-1], path[1:]], axis=1) for path in lines.paths])
        ends = self._clipped(self.pixels(ends))
        # Square ends close the joints, but where they overlap a see-through line would show beads.
        cap = Qt.PenCapStyle.SquareCap if lines.opacity == 1 else Qt.PenCapStyle.FlatCap
        pen = QPen(THEME.colour(lines.ink, lines.opacity), lines.width * THEME.scale, c=cap)
        if lines.dashed:
            pen.setDashPattern([3, 4])
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self.painter.setPen(pen)
        if not (lines.dashed or self.vector):
            stamps.draw_segments(self.painter, ends)
            return
        breaks = np.flatnonzero(np.abs(ends[1:, 0] - ends[:-1, 1]).sum(axis=1) > 1e-6) + 1
        for run in np.split(ends, breaks) if len(ends) else ():
            self.painter.drawPolyline(_polygon(np.vstack([run[:, 0], run[-1:, 1]])))

    def _clipped(self, ends: Floats) -> Floats:
        """Cuts each segment at the margin without turning it, and drops those outside."""
        if ((ends > self._low) & (ends < self._high)).all():
            return ends
        # From its end nearer the plot, since rounding is coarse at the far one.
        backwards = np.abs(ends[:, 0]).sum(axis=1) > FAR
        ends = np.where(backwards[:, None, None], ends[:, ::-1], ends)
        start, along = ends[:, 0], ends[:, 1] - ends[:, 0]
        crossings = np.array([self._low - start, self._high - start]) / along
        enter = np.maximum(crossings.min(axis=0).max(axis=1), 0)
        leave = np.minimum(crossings.max(axis=0).min(axis=1), 1)
        cut = start[:, None] + np.column_stack([enter, leave])[:, :, None] * along[:, None]
        kept: Floats = cut[(enter < leave) & np.isfinite(cut).all(axis=(1, 2))]
        return kept

    def _areas(self, areas: Areas) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(THEME.colour(areas.ink, areas.opacity))
        for polygon in areas.polygons:
            corners = self.pixels(polygon).clip(-FAR, FAR)
            if len(corners) and not np.isnan(corners).any():
                self.painter.drawPolygon(_polygon(corners))

    def _markers(self, markers: Markers) -> None:
        places = self.pixels(markers.xy)
        seen = self._in_sight(places)
        if np.count_nonzero(seen) > CROWD and not self.vector:
            stamps.splat(self.painter, self.rect, places, markers.labels, markers.roles)
            return
        places, labels, roles = places[seen], markers.labels[seen], markers.roles[seen]
        kinds = 3 * labels + roles
        # In a few rounds, so that no class lies wholly on top of another.
        for part in np.array_split(np.arange(len(places)), 1 + len(places) // 500):
            for kind in np.unique(kinds[part]).tolist():
                look = (kind // 3, kind % 3, markers.size * THEME.scale)
                self._marks(places[part[kinds[part] == kind]], paint_marker, look)

    def _marks(self, places: Floats, mark: stamps.Mark, look: tuple[Any, Any, float]) -> None:
        places = places[self._in_sight(places)]
        if len(places) > FEW and not self.vector:
            self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            stamps.stamp(self.painter, places, mark, look)
            return
        for x, y in places.tolist():
            mark(self.painter, QPointF(x, y), *look)

    def _in_sight(self, places: Floats) -> Any:
        (left, top), (right, bottom) = self._low, self._high
        return Box(left, right, top, bottom).holds(places)

    def _arrow(self, arrow: Arrow) -> None:
        tail, head = self.pixels([arrow.tail, arrow.head])
        length = float(np.hypot(*(head - tail)))
        if not 2 < length < np.inf:
            return
        ahead = (head - tail) / length * min(length, (4 + 2.6 * arrow.width) * THEME.scale)
        aside, colour = 0.45 * ahead[::-1] * [1, -1], THEME.colour(arrow.ink)
        self.painter.setPen(QPen(colour, arrow.width * THEME.scale, c=Qt.PenCapStyle.FlatCap))
        stamps.draw_segments(self.painter, self._clipped(np.array([[tail, head - 0.8 * ahead]])))
        if self._in_sight(head):
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(colour)
            self.painter.drawPolygon(
                _polygon(np.array([head, head - ahead + aside, head - ahead - aside]))
            )

    def _text(self, text: Text) -> None:
        at = self.pixels(text.xy)
        if not self._in_sight(at):
            return
        font = THEME.font(small=True, bold=text.bold)
        metrics, room = QFontMetricsF(font), min(text.room * THEME.scale, self.rect.width() - 20)
        lines = [
            metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room)
            for line in text.text.splitlines() or [""]
        ]
        size = np.array([max(map(metrics.horizontalAdvance, lines)), len(lines) * metrics.height()])
        corner = at + text.offset - size * text.anchor
        if text.boxed:
            # It goes to the other side of its place sooner than over the edge.
            limit = self._high - MARGIN - size - 8
            corner = np.where(corner > limit, at - text.offset - size, corner)
            corner = np.maximum(np.minimum(corner, limit), self._corner + 8)
            self.painter.setPen(THEME.colour("outline"))
            self.painter.setBrush(THEME.colour("card", 0.93))
            self.painter.drawRoundedRect(QRectF(*corner, *size).adjusted(-6, -3, 6, 3), 5, 5)
        self.painter.setFont(font)
        self.painter.setPen(THEME.colour(text.ink))
        for index, line in enumerate(lines):
            baseline = corner[1] + metrics.ascent() + index * metrics.height()
            self.painter.drawText(QPointF(corner[0], baseline), line)


def _polygon(corners: Floats) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(corners))
    ndarray_from_qpolygonf(polygon)[:] = corners
    return polygon
