"""Line icons on a 20 × 20 grid, drawn in the theme's ink at whatever size is asked for."""

from functools import cache

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from explorer.gui.markers import paint_marker
from explorer.gui.theme import THEME

SIDE = 18
OUTLINES = {
    "add": "M10 4v12M4 10h12",
    "spray": "M8 9h6v8H8zM9.5 9V6.5h3V9M6 4h.01M3.5 3h.01M3.5 6h.01M6 7h.01M8 2.5h.01",
    "move": "M10 3v14M3 10h14M8 5l2-2 2 2M8 15l2 2 2-2M5 8l-2 2 2 2M15 8l2 2-2 2",
    "erase": "M8 16l-4.5-4.5 8-8L17 9l-7 7zM7 8l5.5 5.5M8 16h9",
    "relabel": "M3 3h7l7 7-7 7-7-7zM7 7h.01",
    "select": "M3 6V3h3M14 3h3v3M17 14v3h-3M6 17H3v-3M9 3h2M9 17h2M3 9v2M17 9v2",
    "pan": "M7 11V4.5a1 1 0 0 1 2.5 0V9 3.5a1 1 0 0 1 2.5 0V9 5"
    "a1 1 0 0 1 2.5 0v7c0 3-2 5-4.5 5S6 15.5 3.5 11.5C4.5 9.5 6 10.5 7 12",
    "line": "M3 16l4.5-4M12.5 8L17 4M10 7a3 3 0 1 0 .01 0",
    "fit": "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M8 11h.01M12 8h.01M11.5 12.5h.01",
    "clear": "M4 6h12M8 6V3.5h4V6M5.5 6l.8 11h7.4l.8-11",
    "reset": "M4 4v4h4M4.3 8A6.2 6.2 0 1 1 5 13.7",
    "back": "M5 4.5v11M15 4.5v11L7.5 10z",
    "forward": "M15 4.5v11M5 4.5v11l7.5-5.5z",
    "dice": "M4 4h12v12H4zM7.3 7.3h.01M12.7 12.7h.01M10 10h.01",
    "pin": "M12 3l5 5-2 .7-2.5 2.5-.5 3.8-7-7 3.8-.5L11.3 5zM8.3 11.7L4 16",
    "lessons": "M10 6C8 4.5 5.5 4.3 3 4.5v10.5c2.5-.2 5 0 7 1.5 "
    "2-1.5 4.5-1.7 7-1.5V4.5c-2.5-.2-5 0-7 1.5v10",
    "open": "M3 15.5v-11h4.5l1.5 2h6v2.5M3 15.5L5.5 9H18l-2.5 6.5z",
    "export": "M10 12V3M7 5.5l3-3 3 3M6.5 8.5H4V17h12V8.5h-2.5",
    "present": "M3 4h14v9H3zM10 2v2M8 13l-2 4.5M12 13l2 4.5",
    "maximize": "M11.5 4H16v4.5M16 4l-4.5 4.5M8.5 16H4v-4.5M4 16l4.5-4.5",
    "restore": "M16 8.5h-4.5V4M11.5 8.5L16 4M4 11.5h4.5V16M8.5 11.5L4 16",
    "close": "M5.5 5.5l9 9M14.5 5.5l-9 9",
}
SOLIDS = {"play": "M7 4.5v11l9-5.5z", "pause": "M6 5h2.3v10H6zM11.7 5H14v10h-2.3z"}


def icon(name: str | int, ink: str = "ink") -> QIcon:
    """By name, or a class's marker by its number."""
    return _icon(name, ink, THEME.dark, round(SIDE * THEME.scale))


@cache
def _icon(name: str | int, ink: str, dark: bool, side: int) -> QIcon:
    result = QIcon()
    for ratio in {1.0, 2.0, *(screen.devicePixelRatio() for screen in QGuiApplication.screens())}:
        pixmap = QPixmap(round(side * ratio), round(side * ratio))
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            _paint(painter, QRectF(pixmap.rect()), name, ink)
        result.addPixmap(pixmap)
    return result


def _paint(painter: QPainter, rect: QRectF, name: str | int, ink: str) -> None:
    if isinstance(name, int):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_marker(painter, rect.center(), name, 0, 0.78 * rect.width())
        return
    colour = THEME.colour(ink).name()
    svg = (
        f'<svg viewBox="0 0 20 20"><path d="{(OUTLINES | SOLIDS)[name]}" '
        f'fill="{colour if name in SOLIDS else "none"}" stroke="{colour}" '
        'stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    QSvgRenderer(QByteArray(svg.encode())).render(painter, rect)
