"""The first rows of a table, with each column's kind and the part that it plays."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from explorer.data.tables.choose import Choice
from explorer.data.tables.table import Table
from explorer.gui.theme import THEME
from explorer.gui.widgets import plain_tip

FIRST_ROWS, LONGEST_CELL, MEASURED_COLUMNS = 100, 80, 30
Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
ROOT = QModelIndex()


def short(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"


class _Cells(QAbstractTableModel):
    table: Table | None = None
    choice: Choice | None = None

    def rowCount(self, parent: Index = ROOT) -> int:
        return min(self.table.rows, FIRST_ROWS) if self.table else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns) if self.table else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.table is not None
        position, choice = index.column(), self.choice
        column, is_target = self.table.columns[position], choice and position == choice.target
        if role == Role.DisplayRole:
            return short(column.cell(index.row())) or "–"
        if role == Role.TextAlignmentRole:
            return self._alignment(position)
        if role == Role.ForegroundRole:
            is_used = is_target or (choice and position in choice.features)
            return THEME.colour("ink") if is_used else THEME.colour("muted", 0.7)
        return THEME.colour("chosen") if role == Role.BackgroundRole and is_target else None

    def headerData(self, section: int, along: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.table is None:
            return None
        if along == Qt.Orientation.Vertical:
            return str(self.table.lines[section]) if role == Role.DisplayRole else None
        column = self.table.columns[section]
        if role == Role.DisplayRole:
            return f"{short(column.name)}\n{column.kind}"
        if role == Role.ToolTipRole:
            return plain_tip(f"{short(column.name)}: {column.missing:,} missing")
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def _alignment(self, position: int) -> Qt.AlignmentFlag:
        is_number = self.table and self.table.columns[position].kind == "number"
        return Align.AlignVCenter | (Align.AlignRight if is_number else Align.AlignLeft)


class FirstRows(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setAccessibleName("The first rows")
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(round(24 * THEME.scale))
        self.horizontalHeader().setResizeContentsPrecision(20)
        self.horizontalHeader().setMinimumSectionSize(76)
        self.horizontalHeader().setMaximumSectionSize(220)

    def show_table(self, table: Table | None) -> None:
        self._cells.beginResetModel()
        self._cells.table, self._cells.choice = table, None
        self._cells.endResetModel()
        for position in range(min(self._cells.columnCount(), MEASURED_COLUMNS)):
            self.resizeColumnToContents(position)

    def show_choice(self, choice: Choice) -> None:
        self._cells.choice = choice
        self.viewport().update()
