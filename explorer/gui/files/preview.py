"""The dialogs that show how a table was read, and turn its columns into points."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QScrollArea, QWidget

from explorer.data.dataset import Dataset
from explorer.data.errors import InputError
from explorer.data.tables.choose import Choice, to_dataset
from explorer.data.tables.table import Progress, Table
from explorer.data.tables.wording import counted
from explorer.gui.files.background import Background
from explorer.gui.files.controls import ColumnControls, LayoutControls
from explorer.gui.files.dialogs import Bar
from explorer.gui.files.readings import Failure, Reading, carried_over, read_source, reading_of
from explorer.gui.files.rows import FirstRows
from explorer.gui.files.wording import size_of, without_flags
from explorer.gui.widgets import column, label, row

Standard = QDialogButtonBox.StandardButton
Use = Callable[[Dataset], object]


class _Preview(QDialog):
    """The points are made at each change, so what it says of them is what the user will get."""

    def __init__(self, window: QWidget, title: str, top: QWidget, verb: str, use: Use) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.table: Table | None = None
        self.points: Dataset | None = None
        self._use = use
        self.worker = Background(self)
        self.rows, self.columns, self.bar = FirstRows(), ColumnControls(), Bar(self.worker)
        self.status, self.notes, self.fault = label(""), label("", "muted"), label("", "fault")
        buttons = QDialogButtonBox(Standard.Ok | Standard.Cancel)
        self.ok = buttons.button(Standard.Ok)
        self.ok.setText(verb)
        self._lay_out(top, buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.worker.cancel)
        self.accepted.connect(self._hand_over)
        self.worker.ended.connect(self.bar.hide)
        self.worker.refused.connect(self._refuse)
        self.columns.changed.connect(self._make_points)

    def _lay_out(self, top: QWidget, buttons: QDialogButtonBox) -> None:
        for words in (self.fault, self.notes):
            words.setWordWrap(True)
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        remarks, scroller = QWidget(), QScrollArea(widgetResizable=True)
        remarks.setLayout(column(self.fault, self.notes, None))
        scroller.setWidget(remarks)
        scroller.setFixedHeight(6 * self.fontMetrics().lineSpacing())
        self.bar.setFixedWidth(200)
        page = column(
            row(column(top, self.rows, scroller, spacing=10), self.columns, spacing=16),
            row(self.status, self.bar, None, buttons, spacing=12),
            spacing=12,
        )
        page.setContentsMargins(16, 10, 16, 14)
        self.setLayout(page)
        self.resize(940, 580)

    def _read(self, work: Callable[[Progress], Reading | Failure]) -> None:
        self.table = None
        self.columns.setEnabled(False)
        self._say("Reading…")
        self.bar.reset()
        self.bar.show()
        self.worker.run(work, self._show_reading)

    def _show_reading(self, reading: Reading | Failure) -> None:
        if isinstance(reading, Failure):
            self.rows.show_table(None)
            self.columns.forget_table()
            self._refuse(reading.cause)
        else:
            self.table = reading.table
            self.rows.show_table(reading.table)
            self.columns.show_table(*reading)

    def _make_points(self) -> None:
        assert self.table is not None
        table, choice, convert = self.table, self.columns.choice, self._converter()
        self.rows.show_choice(choice)
        self._say("Checking…", table.notes)
        try:
            self.columns.check_features()
            threshold = self.columns.read_threshold()
        except InputError as refusal:
            self.worker.cancel()
            self._refuse(str(refusal))
        else:
            self.worker.run(lambda _: convert(table, choice, threshold), self._show_points)

    def _converter(self) -> Callable[[Table, Choice, float | None], Dataset]:
        return to_dataset

    def _show_points(self, points: Dataset) -> None:
        self._say(size_of(points), points.notes, points=points)

    def _refuse(self, cause: str) -> None:
        if table := self.table:
            size = f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}."
            self._say(size, table.notes, cause)
        else:
            self._say("", fault=cause)

    def _say(
        self, status: str, notes: Sequence[str] = (), fault: str = "", points: Dataset | None = None
    ) -> None:
        self.points = points
        self.ok.setEnabled(points is not None)
        self.status.setText(status)
        self.notes.setText(without_flags("\n".join(notes)))
        self.fault.setText(without_flags(fault))
        self.fault.setVisible(bool(fault))

    def _hand_over(self) -> None:
        assert self.points is not None
        self._use(self.points)


class ImportDialog(_Preview):
    """For a file, or for pasted text."""

    def __init__(self, window: QWidget, source: Path | str, use: Use) -> None:
        layout = LayoutControls()
        title = f"Open {source.name}" if isinstance(source, Path) else "Paste a table"
        super().__init__(window, title, layout, "Open", use)
        self._source, self.layout_controls = source, layout
        layout.changed.connect(self._read_again)
        self._read_again()

    def _read_again(self) -> None:
        self._read(partial(read_source, self._source, self.layout_controls.options))

    def _show_reading(self, reading: Reading | Failure) -> None:
        if isinstance(reading, Failure):
            self.layout_controls.show_found(self.layout_controls.options, reading.sheet_names)
        else:
            self.layout_controls.show_found(reading.table.layout, reading.table.sheet_names)
        super()._show_reading(reading)


class ColumnsDialog(_Preview):
    """For the open dataset. Edited points stay edited, unless the user asks otherwise."""

    def __init__(self, window: QWidget, data: Dataset, use: Use) -> None:
        original = QCheckBox("Go back to the original table, with all its columns but no edits")
        super().__init__(window, "Choose columns", original, "Use these columns", use)
        self._data, self.original = data, original
        original.setVisible(data.edited and data.table is not None)
        original.toggled.connect(self._read_again)
        self._read_again()

    def _read_again(self) -> None:
        data, undo_edits = self._data, self.original.isChecked()
        self._read(lambda _: reading_of(data, undo_edits))

    def _converter(self) -> Callable[[Table, Choice, float | None], Dataset]:
        return partial(carried_over, self._data)
