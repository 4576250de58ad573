"""A small picture of what an export will give. It is never that of an earlier choice."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel

from explorer.data.errors import InputError
from explorer.gui.export.formats import Order
from explorer.gui.export.task import Task, Work
from explorer.gui.theme import THEME

Draw = Callable[[Order], Work[QImage]]
SIZE = QSize(440, 330)
OVERSAMPLING = 2  # keeps the shrunken text legible


class Preview(QLabel):
    def __init__(self, draw: Draw) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setWordWrap(True)
        self.setFixedSize(SIZE * THEME.scale)
        self._draw = draw
        self._task: Task | None = None
        self._shown: tuple[str, tuple[int, int]] | None = None

    def show_order(self, order: Order) -> None:
        if (order.view, order.size) != self._shown:  # the format and scale change no layout
            self.stop()
            self._shown = order.view, order.size
            self.setText("Drawing…")
            self._task = Task(self._work(order))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._shown = None
        self.clear()

    def _work(self, order: Order) -> Work[None]:
        ratio = self.devicePixelRatioF()
        size = QSize(*order.size).scaled(self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio)
        scale = OVERSAMPLING * size.width() / order.size[0]
        try:
            image = yield from self._draw(replace(order, scale=scale))
        except InputError as refusal:
            self.setText(str(refusal))
            return
        image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        self.setPixmap(QPixmap.fromImage(image))
