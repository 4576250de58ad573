"""Quick ways to paint very many of one thing."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from explorer.data.arrays import Floats, Ints
from explorer.gui.markers import marker_ink
from explorer.gui.theme import THEME

# Paints one mark: it takes the painter, the centre, two details of the look, and the size.
Mark = Callable[[QPainter, QPointF, Any, Any, float], None]
_LINES = PrimitiveArray(QLineF, 4)
_FRAGMENTS = PrimitiveArray(QPainter.PixmapFragment, 10)


def image_of(pixels: NDArray[np.uint32]) -> QImage:
    """Shares the array's memory, so the array must outlive it."""
    rows, columns = pixels.shape
    return QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied)


def draw_segments(painter: QPainter, ends: Floats) -> None:
    """Qt strokes separate segments many times faster than one thick, antialiased path."""
    if len(ends):
        _LINES.resize(len(ends))
        _LINES.ndarray()[:] = ends.reshape(-1, 4)
        painter.drawLines(*_LINES.drawargs())


def stamp(painter: QPainter, places: Floats, mark: Mark, look: tuple[Any, Any, float]) -> None:
    ratio = painter.deviceTransform().m11()
    sprite = _sprite(mark, look, ratio, THEME.dark)
    _FRAGMENTS.resize(len(places))
    fragments = _FRAGMENTS.ndarray()
    fragments[:, :2] = places
    fragments[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
    first, count = _FRAGMENTS.drawargs()
    painter.drawPixmapFragments(first, count, sprite)


@lru_cache(maxsize=256)
def _sprite(mark: Mark, look: tuple[Any, Any, float], ratio: float, dark: bool) -> QPixmap:
    side = 2 * math.ceil(ratio * (0.75 * look[2] + 1))
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        mark(painter, QPointF(), *look)
    return sprite


def splat(painter: QPainter, rect: QRectF, places: Floats, labels: Ints, roles: Ints) -> None:
    """A crowd too dense for shapes to show: a speck per point, paler where it is held out."""
    ratio = painter.deviceTransform().m11()
    width, height = round(rect.width() * ratio), round(rect.height() * ratio)
    columns = ((places[:, 0] - rect.left()) * ratio + 1).clip(0, width + 1).astype(np.intp)
    rows = ((places[:, 1] - rect.top()) * ratio + 1).clip(0, height + 1).astype(np.intp)
    codes = np.zeros((height + 2, width + 2), np.uint8)
    codes.ravel()[rows * (width + 2) + columns] = 2 * labels + 3 + (roles > 0)
    codes = codes[1:-1, 1:-1].copy()
    for _ in range(round(ratio * THEME.scale)):
        for grown in (codes, codes.T, codes[::-1], codes.T[::-1]):
            grown[1:] += grown[:-1] * (grown[1:] == 0)
    colours = [0]
    for label in range(-1, 10):
        full, card = THEME.colour(marker_ink(label)).rgb(), THEME.colour("card").rgb()
        colours += [full, (full >> 1 & 0x7F7F7F) + (card >> 1 & 0x7F7F7F) | 0xFF000000]
    pixels = np.array(colours, np.uint32).take(codes)
    painter.drawImage(rect, image_of(pixels))
