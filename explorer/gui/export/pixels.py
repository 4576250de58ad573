"""Paints a widget as pixels, at any scale."""

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QWidget

from explorer.gui.theme import THEME


def image_of(widget: QWidget, scale: float) -> QImage:
    image = QImage(
        round(widget.width() * scale), round(widget.height() * scale), QImage.Format.Format_RGB32
    )
    image.fill(THEME.colour("card"))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(scale, scale)
        widget.render(painter, QPoint())
    return image


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
