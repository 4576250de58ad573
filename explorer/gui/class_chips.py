"""The classes, with their markers and counts. A click picks one; a double click renames it."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QInputDialog, QSizePolicy, QWidget

from explorer.data import edits
from explorer.data.dataset import MAX_CLASSES, Task
from explorer.gui.session import Session
from explorer.gui.theme import THEME
from explorer.gui.widgets import Button, literal, plain_tip, row
from explorer.learn.model import Trait
from explorer.learn.words import counted
from explorer.scene.scene import Scene

CHIP_FRAME = 36  # the pixels of a chip that are not its text


def coloured_classes(scene: Scene) -> tuple[str, ...]:
    """The names of the classes that the points are coloured by."""
    data = scene.data
    tinted = data.task is Task.PROJECT and data.labels.any() and not scene.has(Trait.CLUSTERS)
    return data.class_names if data.task is Task.CLASSIFY or tinted else ()


class ClassChips(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.chips: list[Button] = []
        self.more = Button("+ class", tip="Add a class")
        self.more.clicked.connect(self.add_class)
        self._row = row(self.more, None, spacing=0)
        self.setLayout(self._row)
        self._row.setSizeConstraint(self._row.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.edited.connect(self._show_classes)
        session.class_picked.connect(self._show_classes)
        self._show_classes()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.more.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_classes()

    def add_class(self) -> None:
        self._session.edit_data("add a class", edits.add_class)
        self._session.pick_class(len(self._session.scene.data.class_names) - 1)

    def rename(self) -> None:
        """The active class."""
        label = self._session.active_class
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Rename class")
        dialog.setLabelText("Name:")
        dialog.setTextValue(self._session.scene.data.class_names[label])
        dialog.textValueSelected.connect(
            lambda name: self._session.edit_data(
                "rename", lambda data: edits.rename_class(data, label, name)
            )
        )
        dialog.open()

    def _show_classes(self) -> None:
        data, names = self._session.scene.data, coloured_classes(self._session.scene)
        classify = data.task is Task.CLASSIFY
        while len(self.chips) < len(names):
            self.chips.append(_Chip(len(self.chips), self))
            self.chips[-1].clicked.connect(partial(self._session.pick_class, len(self.chips) - 1))
            self._row.insertWidget(len(self.chips) - 1, self.chips[-1])
        self.more.setVisible(classify and len(names) < MAX_CLASSES)
        self.more.setText("+" if len(names) > 2 else "+ class")
        spare = self.width() - (self.more.sizeHint().width() if self.more.isVisibleTo(self) else 0)
        room = spare // max(1, len(names)) - round(CHIP_FRAME * THEME.scale)
        counts = [f"  {count:,}" for count in data.class_counts]
        texts = self._fitted(names, counts, room)
        for label, chip in enumerate(self.chips):
            chip.setVisible(label < len(names))
            if label < len(names):
                count = int(data.class_counts[label])
                chip.setChecked(classify and label == self._session.active_class)
                chip.setText(literal(texts[label]))
                chip.setAccessibleName(f"{names[label]}, {counted(count, 'point')}")
                chip.setToolTip(
                    plain_tip(
                        f"{chip.accessibleName()}. Key {(label + 1) % 10}; double-click to rename."
                    )
                )

    def _fitted(self, names: tuple[str, ...], counts: list[str], room: int) -> list[str]:
        """With all the counts or none, and then with the names cut short."""
        metrics, in_full = self.fontMetrics(), [a + b for a, b in zip(names, counts, strict=False)]
        if sum(map(metrics.horizontalAdvance, in_full)) <= room * len(names):
            return in_full
        room = max(room, metrics.horizontalAdvance("W"))
        return [metrics.elidedText(name, Qt.TextElideMode.ElideRight, room) for name in names]


class _Chip(Button):
    def __init__(self, label: int, chips: ClassChips) -> None:
        super().__init__(" ", label)
        self._chips = chips
        self.setObjectName("chip")
        self.setCheckable(True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._chips.rename()
