"""A message that floats over the window, and never stops the work."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from explorer.gui.theme import THEME
from explorer.gui.widgets import Button, label, row

WIDTH, MS_PER_LETTER = 580, 70


class Notice(QFrame):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("notice")
        self._window = window
        self.words = label("")
        self.words.setWordWrap(True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = QPushButton()
        self.offer.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._accept: Callable[[], object] | None = None
        self.offer.clicked.connect(self._accepted)
        close = Button("", "close", "Dismiss")
        close.clicked.connect(self.hide)
        layout = row(self.words, self.offer, close, spacing=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(14, 4, 8, 4)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, text: str, offer: str = "", accept: Callable[[], object] | None = None) -> None:
        """One with an offer stays until it is answered."""
        self.words.setText(text)
        self.offer.setText(offer)
        self.offer.setVisible(bool(offer))
        self._accept = accept
        self._timer.stop()
        if not offer:
            self._timer.start(4000 + MS_PER_LETTER * len(text))
        self.show()
        self.raise_()
        self.place()

    def place(self) -> None:
        width = round(WIDTH * THEME.scale)
        self.resize(width, max(self.heightForWidth(width), self.minimumSizeHint().height()))
        self.move((self._window.width() - width) // 2 + 30, 3)  # over the menus, clear of the plots

    def _accepted(self) -> None:
        self.hide()
        if self._accept:
            self._accept()
