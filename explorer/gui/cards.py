"""The cards beside the data view: tabs for the views that apply, the open one, and its caption."""

import math
from functools import partial
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QStackedWidget, QWidget

from explorer.gui.session import Session
from explorer.gui.views.base import Toggle, View
from explorer.gui.widgets import Button, Words, column, label, row


class Toggles(QWidget):
    """Small switches for a view's overlays. Where they don't fit, they fold into a menu."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.buttons: dict[Toggle, Button] = {}
        self.actions_for: dict[Toggle, QAction] = {}
        self._menu, self.folded = QMenu(self), Button("Show…", tip="What the view shows")
        self.folded.setObjectName("toggle")
        self.folded.setMenu(self._menu)
        self.folded.setPopupMode(Button.ToolButtonPopupMode.InstantPopup)
        self._row = row(self.folded, spacing=3)
        self.setLayout(self._row)

    def offer(self, toggles: list[Toggle], room: float = math.inf) -> None:
        for toggle in toggles:
            if toggle not in self.buttons:
                self._add(toggle)
        fold = sum(self.buttons[toggle].sizeHint().width() + 3 for toggle in toggles) > room
        self.folded.setVisible(fold and bool(toggles))
        for toggle, button in self.buttons.items():
            button.setVisible(toggle in toggles and not fold)
            self.actions_for[toggle].setVisible(toggle in toggles)
            for switch in (button, self.actions_for[toggle]):
                switch.setChecked(toggle.overlay in self._session.scene.view.overlays)

    def _add(self, toggle: Toggle) -> None:
        button = self.buttons[toggle] = Button(toggle.title, tip=toggle.tip)
        action = self.actions_for[toggle] = self._menu.addAction(toggle.title)
        button.setObjectName("toggle")
        for switch in (button, action):
            switch.setCheckable(True)
        button.clicked.connect(action.trigger)
        action.triggered.connect(lambda on: self._session.show_overlay(toggle.overlay, on))
        self._row.addWidget(button)


class Card(QFrame):
    """Holds one view at a time, and can fill the window."""

    wants_changed = Signal()
    maximize_wanted = Signal()
    view: View | None

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self.session = session
        self.toggles = Toggles(session)
        self.maximize = Button("", "maximize", "Fill the window with this view, or go back")
        self.maximize.setObjectName("tool")
        self.maximize.clicked.connect(self.maximize_wanted)
        self._shown: object = None
        session.changed.connect(self.follow_scene)

    def follow_scene(self) -> None:
        scene = self.session.scene
        shown = (scene.run_key(), scene.view.upper, scene.view.lower, scene.view.overlays)
        if shown != self._shown:
            self._shown = shown
            self.show_scene()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_scene()

    def show_scene(self) -> None:
        raise NotImplementedError


class TabbedCard(Card):
    emptied = Signal()  # or filled again

    def __init__(
        self, session: Session, slot: Literal["upper", "lower"], kinds: tuple[type[View], ...]
    ) -> None:
        super().__init__(session)
        self._slot, self._kinds = slot, kinds
        self._views: dict[type[View], View] = {}
        self.view = None
        self.tabs = {kind.key: Button(kind.title, tip=kind.tip) for kind in kinds}
        for key, tab in self.tabs.items():
            tab.setObjectName("tab")
            tab.setCheckable(True)
            tab.clicked.connect(partial(self._open, key))
        self._title, self._stack, self.caption = label("", "title"), QStackedWidget(), Words(2)
        self._header = row(self._title, *self.tabs.values(), None, self.maximize, spacing=0)
        self._header.insertStretch(1)
        self._footer = row(self.caption, self.toggles, spacing=6)
        layout = column(self._header, self._stack, self._footer)
        layout.setContentsMargins(11, 6, 7, 7)
        self.setLayout(layout)
        self.follow_scene()

    def _open(self, key: str) -> None:
        self.session.change_view(**{self._slot: key})
        self.show_scene()

    def show_scene(self) -> None:
        scene = self.session.scene
        kinds = [kind for kind in self._kinds if kind.applies(scene)]
        wanted = getattr(scene.view, self._slot)
        kind = next((kind for kind in kinds if kind.key == wanted), kinds[0] if kinds else None)
        for each in self._kinds:
            self.tabs[each.key].setVisible(each in kinds and len(kinds) > 1)
            self.tabs[each.key].setChecked(each is kind)
        before, self.view = self.view, self._view_of(kind) if kind else None
        if self.view:
            title = kinds[0].group or (self.view.title if len(kinds) == 1 else "")
            self._title.setText(title)
            title = title if self._fit_tabs(kinds, title) else ""
            self._title.setVisible(bool(title))
            self._header.setStretch(1, 1000 * bool(title))
            self.toggles.offer(self.view.toggles(scene))
            self.caption.set_lines(self.view.caption_lines)
            self._stack.setCurrentWidget(self.view)
        for view in self._views.values():
            if view.accessory:
                view.accessory.setVisible(view is self.view)
        if self.view is not before:
            self.caption.say([])
            if not (before and self.view):
                self.emptied.emit()

    def _fit_tabs(self, kinds: list[type[View]], title: str) -> bool:
        """Shortens the tabs where they are too wide. Says whether the title fits beside them."""
        measure, tab = self.fontMetrics().horizontalAdvance, self.tabs[kinds[0].key]
        padding = tab.sizeHint().width() - measure(tab.text())
        room = self.width() - self.maximize.sizeHint().width() - 22
        texts = {kind.key: kind.title for kind in kinds}

        def needed() -> int:
            return sum(measure(text) + padding for text in texts.values() if len(texts) > 1)

        for key in sorted(texts, key=lambda key: -measure(texts[key])):
            if needed() > room:
                texts[key] = texts[key].split()[-1].capitalize()
            self.tabs[key].setText(texts[key])
        return needed() + 1.05 * measure(title) <= room

    def _view_of(self, kind: type[View]) -> View:
        if kind not in self._views:
            view = self._views[kind] = kind(self.session)
            view.wants_changed.connect(self.wants_changed)
            view.captioned.connect(self.caption.say)
            self._stack.addWidget(view)
            if view.accessory:
                self._footer.addWidget(view.accessory)
        return self._views[kind]
