"""Asks what to export as a picture, and how large."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QPushButton, QSpinBox, QWidget

from explorer.data.errors import InputError
from explorer.gui.export import formats
from explorer.gui.export.formats import FORMATS, WINDOW, Order
from explorer.gui.export.preview import Draw, Preview
from explorer.gui.widgets import Picker, column, label, row
from explorer.scene.scene import Scene


class PictureDialog(QDialog):
    save_wanted = Signal(object)  # an Order
    copy_wanted = Signal(object)

    def __init__(self, window: QWidget, scene: Scene, order: Order, draw: Draw) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._scene, self._window = scene, window
        self.views, self.formats = (
            Picker("View", self._pick_view),
            Picker("Format", self._pick_format),
        )
        self.views.offer({**formats.views_of(scene), WINDOW: "The whole window"}, order.view)
        self.formats.offer(FORMATS, order.format)
        self.across, self.down = (QSpinBox(maximum=formats.MOST_SIDE) for _ in range(2))
        self.scale = QDoubleSpinBox(minimum=formats.LEAST_SCALE, maximum=formats.MOST_SCALE)
        self.scale.setSingleStep(0.5)
        self.preview = Preview(draw)
        self.summary = label("", "muted")
        self.summary.setWordWrap(True)
        self.copy, cancel, self.save = map(QPushButton, ("Copy", "Cancel", "Save…"))
        self.save.setDefault(True)
        self._was_window = order.view == WINDOW
        self._set_size(*order.size)
        self.scale.setValue(order.scale)
        for name, box in (("Width", self.across), ("Height", self.down), ("Scale", self.scale)):
            box.setAccessibleName(name)
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.valueChanged.connect(self._show_order)
        form = QFormLayout()
        form.addRow("View", self.views)
        form.addRow("Format", self.formats)
        form.addRow("Size", row(self.across, label("×"), self.down, None))
        form.addRow("Scale", row(self.scale, None))
        buttons = row(self.copy, None, cancel, self.save)
        layout = row(
            self.preview, column(form, self.summary, None, buttons, spacing=10), spacing=18
        )
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.finished.connect(self.preview.stop)
        cancel.clicked.connect(self.reject)
        for button, signal in ((self.copy, self.copy_wanted), (self.save, self.save_wanted)):
            button.clicked.connect(self.accept)
            button.clicked.connect(lambda *, signal=signal: signal.emit(self.order))
        self._show_order()

    @property
    def order(self) -> Order:
        size = self.across.value(), self.down.value()
        return Order(self.views.currentData(), self.formats.currentData(), size, self.scale.value())

    def _pick_view(self, view: str) -> None:
        if (view == WINDOW) != self._was_window:
            self._was_window = view == WINDOW
            window = self._window.width(), self._window.height()
            self._set_size(*window if view == WINDOW else formats.USUAL_FIGURE)
        self._show_order()

    def _set_size(self, width: int, height: int) -> None:
        self.across.setValue(width)
        self.down.setValue(height)

    def _pick_format(self, format: str) -> None:
        self.scale.setValue(formats.USUAL_SCALES[format])
        self._show_order()

    def _show_order(self) -> None:
        order, refusal = self.order, ""
        try:
            order.check(self._scene)
        except InputError as error:
            refusal = str(error)
            self.preview.stop()
        else:
            self.preview.show_order(order)
        pixels = "{:,} × {:,} pixels".format(*order.pixels)
        vector = "The scale sets only how fine the shaded maps are."
        self.summary.setText(refusal or (vector if order.format == "svg" else pixels))
        self.save.setEnabled(not refusal)
        self.copy.setEnabled(not refusal and order.format == "png")
