"""The built-in lessons as thumbnails. It opens at once, and they fill in one by one."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from explorer.gui.lessons.covers import SIZE, Thumbnail, thumbnail_of
from explorer.gui.theme import THEME
from explorer.gui.widgets import column, label, plain_tip, row
from explorer.scene.lessons import SUFFIX, lesson_names, read_lesson

TILE, PER_ROW, ROWS = SIZE + QSize(18, 66), 7, 3
STYLE = """
QListWidget {{ background: transparent; border: none; outline: none; }}
QListWidget::item {{ border-radius: 8px; padding-top: 6px; color: {ink}; }}
QListWidget::item:hover, QListWidget::item:selected {{ background: {chosen}; }}
QListWidget::item:selected {{ color: {accent}; }}
"""


class Gallery(QDialog):
    def __init__(self, window: QWidget, open_lesson: Callable[[str], None]) -> None:
        super().__init__(window)
        self.setWindowTitle("Lessons")
        self._open_lesson = open_lesson
        self._lessons = {name: read_lesson(name) for name in lesson_names()}
        self.thumbnails = [Thumbnail()] * len(self._lessons)
        self._drawing = self._draw_thumbnails()
        self.timer = QTimer(self)
        self.timer.timeout.connect(self._draw_some)
        self.tiles = QListWidget()
        self.tiles.setViewMode(QListWidget.ViewMode.IconMode)
        self.tiles.setWordWrap(True)
        self.tiles.setAccessibleName("Lessons")
        self.tiles.setMovement(QListWidget.Movement.Static)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.setIconSize(SIZE)
        for number, lesson in enumerate(self._lessons.values(), start=1):
            tile = QListWidgetItem(f"{number}. {lesson.title}", self.tiles)
            tile.setTextAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            tile.setToolTip(plain_tip(lesson.summary))
        self.tiles.itemClicked.connect(self._pick_tile)
        self.tiles.itemActivated.connect(self._pick_tile)
        self.own = QPushButton("Open a lesson file…", autoDefault=False)
        self.own.clicked.connect(self._ask_for_file)
        promise = "Each takes a few minutes. Your own work is kept, and comes back when you leave."
        header = row(label("Lessons", "title"), label(promise, "muted"), None, self.own, spacing=12)
        header.setContentsMargins(9, 0, 14, 0)
        layout = column(header, self.tiles, spacing=8)
        layout.setContentsMargins(14, 12, 6, 8)
        self.setLayout(layout)
        wanted = QSize(PER_ROW * TILE.width() + 36, ROWS * TILE.height() + 66)
        self.resize(wanted.boundedTo(window.size()))
        self.tiles.setFocus()
        THEME.changed.connect(self._restyle)
        self._restyle()

    def suggest_after(self, title: str) -> None:
        """Marks the lesson that follows, if one does, so that Enter opens it."""
        titles = [lesson.title for lesson in self._lessons.values()]
        self.tiles.setCurrentRow(titles.index(title) + 1 if title in titles[:-1] else -1)

    def _restyle(self) -> None:
        inks = {ink: THEME.colour(ink).name() for ink in ("ink", "chosen", "accent")}
        self.tiles.setStyleSheet(STYLE.format(**inks))
        for index in range(self.tiles.count()):
            self.tiles.item(index).setSizeHint(TILE * THEME.scale)
            self._paint_tile(index)

    def _paint_tile(self, index: int) -> None:
        pixmap = self.thumbnails[index].pixmap(self.devicePixelRatioF())
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
        self.tiles.item(index).setIcon(icon)

    def _draw_thumbnails(self) -> Iterator[None]:
        for index, lesson in enumerate(self._lessons.values()):
            self.thumbnails[index] = yield from thumbnail_of(lesson, self.devicePixelRatioF())
            self._paint_tile(index)
            yield

    def _draw_some(self) -> None:
        try:
            next(self._drawing)
        except StopIteration:
            self.timer.stop()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.timer.start(1)

    def hideEvent(self, event: QHideEvent) -> None:
        self.timer.stop()

    def _pick_tile(self, tile: QListWidgetItem) -> None:
        self._pick(list(self._lessons)[self.tiles.row(tile)])

    def _ask_for_file(self) -> None:
        dialog = QFileDialog(self, "Open a lesson", filter=f"Lessons (*{SUFFIX})")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self._pick)
        dialog.open()

    def _pick(self, source: str) -> None:
        self.accept()
        self._open_lesson(source)
