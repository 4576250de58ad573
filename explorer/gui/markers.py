"""The look of one point: a class has a shape as well as a colour, so greyscale loses nothing."""

import math
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF, QTransform

from explorer.data.dataset import Role
from explorer.engine.shapes import class_ink
from explorer.gui.theme import THEME


def _star(radii: list[float], turn: float = 0.0) -> QPainterPath:
    """Corners at these distances from the centre, evenly round from the top."""
    angles = [2 * math.pi * (index / len(radii) + turn) for index in range(len(radii))]
    corners = [
        QPointF(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)
    ]
    path = QPainterPath()
    path.addPolygon(QPolygonF(corners))
    path.closeSubpath()
    return path


@cache
def _outline(label: int, size: float) -> QPainterPath:
    disc, plus = QPainterPath(), [0.62, 0.28, 0.62] * 4
    disc.addEllipse(QPointF(), 0.5, 0.5)
    shapes = [
        disc,
        _star([0.7] * 3),
        _star([0.64] * 4, 1 / 8),
        _star([0.66, 0.54] * 2),
        _star([0.7] * 3, 1 / 2),
        _star(plus, 1 / 24),
        _star([0.72, 0.35] * 5),
        _star([0.7] * 3, 1 / 4),
        _star(plus, 1 / 24 + 1 / 8),
        _star([0.7] * 3, 3 / 4),
    ]
    return QTransform.fromScale(size, size).map(shapes[max(label, 0)])


def marker_ink(label: int) -> str:
    return "muted" if label < 0 else class_ink(label)


def paint_marker(painter: QPainter, at: QPointF, label: int, role: int, size: float) -> None:
    """Solid for training, hollow for validation, and hollow with a dotted edge for test."""
    colour, card = THEME.colour(marker_ink(label)), THEME.colour("card")
    if role == Role.TRAIN:
        painter.setPen(QPen(card, size / 12))
        painter.setBrush(colour)
    else:
        size *= 0.85
        pen = QPen(colour, size / 6, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if role == Role.TEST:
            pen.setDashPattern([1.1, 0.9])
        painter.setPen(pen)
        painter.setBrush(card)
    painter.drawPath(_outline(label, size).translated(at))


def paint_dot(painter: QPainter, at: QPointF, style: str, ink: str, size: float) -> None:
    colour, radius = THEME.colour(ink), size / 2
    if style == "cross":
        for pen in (QPen(THEME.colour("card"), size / 3.2), QPen(colour, size / 5)):
            painter.setPen(pen)
            for arm in (QPointF(0.75 * radius, 0), QPointF(0, 0.75 * radius)):
                painter.drawLine(at - arm, at + arm)
        return
    edge = THEME.scale * (2.0 if style == "knob" or ink == "accent" else 1.4)
    painter.setPen(Qt.PenStyle.NoPen if style == "solid" else QPen(colour, edge))
    painter.setBrush(THEME.colour("card") if style == "knob" else colour)
    if style == "ring":
        painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(at, radius, radius)
