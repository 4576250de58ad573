"""The preview's two sets of controls: how the file is laid out, and which columns to use."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QWidget

from explorer.data.dataset import Task
from explorer.data.errors import InputError
from explorer.data.tables.choose import Choice
from explorer.data.tables.limits import MAX_LINES
from explorer.data.tables.table import DECIMAL_MARKS, SEPARATORS, ReadOptions, Table, number_text
from explorer.gui.files.rows import short
from explorer.gui.widgets import Button, Picker, column, label, row
from explorer.gui.window import TASKS
from explorer.scene.data_settings import THRESHOLD

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
GUESSED_ROW = -1


def _titled(control: QWidget) -> QWidget:
    part = QWidget()
    part.setLayout(column(label(control.accessibleName(), "heading"), control))
    return part


class LayoutControls(QWidget):
    """They show what was found. Only what the user has corrected is imposed on the reader."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.options = ReadOptions()
        self.sheet = Picker("Sheet", self._pick_sheet)
        self.separator = Picker("Separator", partial(self._correct, "separator"))
        self.decimal = Picker("Decimal mark", partial(self._correct, "decimal"))
        self.header = QSpinBox(minimum=GUESSED_ROW, maximum=MAX_LINES)
        self.header.setKeyboardTracking(False)
        self.header.setAccessibleName("Header row (0 for none)")
        self.header.setSpecialValueText("Guess")
        self.header.valueChanged.connect(self._pick_header)
        controls = (self.sheet, self.separator, self.header, self.decimal)
        self._parts = {control: _titled(control) for control in controls}
        for control in controls:
            control.setMinimumWidth(140)
        self.setLayout(row(*self._parts.values(), None, spacing=10))
        self.show_found(self.options, ())

    def show_found(self, found: ReadOptions, sheets: tuple[str, ...]) -> None:
        self._parts[self.sheet].setVisible(bool(sheets))
        self._parts[self.separator].setVisible(not sheets)
        self.sheet.offer({name: name for name in sheets}, found.sheet or "")
        for picker, marks, mark in (
            (self.separator, SEPARATORS, found.separator or ""),
            (self.decimal, DECIMAL_MARKS, found.decimal or ""),
        ):
            titles = {"": "Guess"} | {sign: name.capitalize() for name, sign in marks.items()}
            picker.offer(titles | {mark: titles.get(mark, mark)}, mark)
        self.header.blockSignals(True)
        self.header.setValue(GUESSED_ROW if found.header_row is None else found.header_row)
        self.header.blockSignals(False)

    def _pick_sheet(self, name: str) -> None:
        self.options = ReadOptions(sheet=name)  # corrections were meant for another sheet
        self.changed.emit()

    def _pick_header(self, number: int) -> None:
        self._correct("header_row", "" if number == GUESSED_ROW else number)

    def _correct(self, option: str, value: Any) -> None:
        changes: dict[str, Any] = {option: None if value == "" else value}
        self.options = replace(self.options, **changes)
        self.changed.emit()


class ColumnControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self.task = Picker("Task", lambda _: self._follow())
        self.target = Picker("Target", self._pick_target)
        self.threshold = QLineEdit(placeholderText="None: each value is a class")
        self.threshold.setAccessibleName("Threshold")
        self.threshold.setToolTip(THRESHOLD.help)
        self.threshold.textEdited.connect(self.changed)
        self._threshold_part = _titled(self.threshold)
        self.features = QListWidget()
        self.features.setUniformItemSizes(True)
        self.features.setSpacing(3)
        self.features.setObjectName("columns")
        self.features.setAccessibleName("Features")
        self.features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.features.itemChanged.connect(self.changed)
        self.all, self.none = Button("All", tip="Every column of numbers"), Button("None")
        self.all.clicked.connect(lambda: self._check_all(True))
        self.none.clicked.connect(lambda: self._check_all(False))
        heading = row(label("Features", "heading"), None, self.all, self.none)
        parts = (_titled(self.task), _titled(self.target), self._threshold_part)
        self.setLayout(column(*parts, heading, self.features))
        self.setFixedWidth(240)
        self.forget_table()

    @property
    def choice(self) -> Choice:
        target = self._target
        features = (n for n, item in enumerate(self._items) if item.checkState() == CHECKED)
        return Choice(
            Task(self.task.currentData()), tuple(n for n in features if n != target), target
        )

    def check_features(self) -> None:
        if not self.choice.features and not all(item.isHidden() for item in self._items):
            raise InputError("Tick at least one feature.")

    def read_threshold(self) -> float | None:
        text = "" if self._threshold_part.isHidden() else self.threshold.text().strip()
        try:
            return THRESHOLD.parse(text) if text else None
        except InputError:
            raise InputError("The threshold must be a number, such as 2.5.") from None

    def forget_table(self) -> None:
        self.setEnabled(False)
        self._threshold_part.hide()
        self.features.clear()
        self.target.offer({}, "")
        self._items: list[QListWidgetItem] = []

    def show_table(self, table: Table, choice: Choice, threshold: float | None) -> None:
        self.forget_table()
        self._table = table
        names = {str(position): short(name) for position, name in enumerate(table.names)}
        self.task.offer({task.value: title for task, title in TASKS.items()}, choice.task.value)
        self.target.offer({"": "None"} | names, "" if choice.target is None else str(choice.target))
        self.threshold.setText("" if threshold is None else number_text(threshold))
        for position, name in enumerate(names.values()):
            item = QListWidgetItem(name)
            item.setCheckState(CHECKED if position in choice.features else UNCHECKED)
            self.features.addItem(item)
            self._items.append(item)
        self.setEnabled(True)
        self._follow()

    @property
    def _target(self) -> int | None:
        return int(self.target.currentData()) if self.target.currentData() else None

    def _pick_target(self, _: str) -> None:
        """The task gives way only where it cannot use the new target."""
        assert self._table is not None
        self.threshold.clear()
        if (target := self._target) is None:
            self.task.setCurrentIndex(self.task.findData(Task.PROJECT.value))
        elif self.choice.task is Task.REGRESS and not self._table.columns[target].meant_as_numbers:
            self.task.setCurrentIndex(self.task.findData(Task.CLASSIFY.value))
        self._follow()

    def _check_all(self, on: bool) -> None:
        assert self._table is not None
        self.features.blockSignals(True)
        for item, each in zip(self._items, self._table.columns, strict=True):
            item.setCheckState(CHECKED if on and each.meant_as_numbers else UNCHECKED)
        self.features.blockSignals(False)
        self.changed.emit()

    def _follow(self) -> None:
        """Only numbers can be features, and the target is never one."""
        assert self._table is not None
        columns, choice = self._table.columns, self.choice
        for position, (item, each) in enumerate(zip(self._items, columns, strict=True)):
            item.setHidden(position == choice.target or not each.meant_as_numbers)
        is_numeric = choice.target is not None and columns[choice.target].meant_as_numbers
        self._threshold_part.setVisible(is_numeric and choice.task is Task.CLASSIFY)
        self.changed.emit()
