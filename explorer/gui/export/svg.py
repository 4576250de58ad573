"""Paints a widget as SVG.

Qt's generator misplaces the clipping of any widget that is not at the origin. So each widget is
painted on its own, and the parts are put in place here.
"""

import re
from collections.abc import Iterator
from itertools import count
from xml.sax.saxutils import escape

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

# The others stand in where Inter is not installed. They are narrower, so words never collide.
FONTS = "Inter, Helvetica, Arial, sans-serif"
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
EMPTY_GROUP = re.compile(r"<g [^<>]*>\s*</g>\s*")
# Qt escapes the quotes in a text, so these match only markup.
NAME = re.compile(r'( id="|="url\(#)')
GROUP_FONT = re.compile(r'\nfont-family="[^<>]*>')
# A pen with no brush, which formulas are drawn with, comes out black. No ink of ours is black.
BRUSHLESS_PEN = 'stroke="#000000" stroke-opacity="1"'


def svg_of(widget: QWidget, title: str) -> bytes:
    width, height = widget.width(), widget.height()
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'version="1.1" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f"<title>{escape(title)}</title>",
        *_placed(widget, QPoint(), count()),
        "</svg>\n",
    ]
    return NOT_XML.sub("\N{REPLACEMENT CHARACTER}", "\n".join(lines)).encode(errors="replace")


def _placed(widget: QWidget, at: QPoint, numbers: Iterator[int]) -> Iterator[str]:
    name = f"part{next(numbers)}"
    yield f'<g transform="translate({at.x()},{at.y()})" clip-path="url(#{name})">'
    box = f'<rect width="{widget.width()}" height="{widget.height()}"/>'
    # Outside the defs, viewers that cannot clip would paint the box black.
    yield f'<defs><clipPath id="{name}">{box}</clipPath></defs>'
    yield NAME.sub(rf"\1{name}-", _own_painting(widget))
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            yield from _placed(child, child.pos(), numbers)
    yield "</g>"


def _own_painting(widget: QWidget) -> str:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny can't clip
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setResolution(widget.logicalDpiX())  # or the axes' recorded pictures are rescaled
    flags = QWidget.RenderFlag.DrawWindowBackground if widget.isWindow() else QWidget.RenderFlag(0)
    with QPainter(generator) as painter:
        QWidget.render(widget, painter, QPoint(), QRegion(), flags)
    text = bytes(buffer.data().data()).decode()
    body = EMPTY_GROUP.sub("", text[text.index("<defs>") : text.rindex("</svg>")])
    body = body.replace(BRUSHLESS_PEN, 'stroke="none"')
    return GROUP_FONT.sub(">", body).replace('font-family="Inter"', f'font-family="{FONTS}"')
