"""Tints the controls that a step is about, and scrolls them into view."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QScrollArea, QWidget

from explorer.gui.dataset_picker import GENERATOR_SETTINGS
from explorer.gui.recipe_panel import RecipePanel
from explorer.gui.session import Session
from explorer.gui.theme import THEME
from explorer.scene.lessons.format import Change


class Spotlight(QObject):
    def __init__(self, recipe: RecipePanel, session: Session) -> None:
        super().__init__(recipe)
        self._recipe, self._session = recipe, session
        self._change: Change | None = None
        scroller = recipe.findChild(QScrollArea)
        page = scroller.widget() if scroller else None
        assert scroller and page
        self._scroller, self._page = scroller, page
        self._page.installEventFilter(self)

    def aim(self, change: Change | None) -> None:
        """At the controls with which the user would make this change."""
        self._change = change
        self._page.update()
        QTimer.singleShot(0, self, self._scroll)  # once the controls are laid out

    @property
    def controls(self) -> list[QWidget]:
        if not (change := self._change):
            return []
        recipe, settings = self._recipe, self._session.scene.settings
        controls: list[QWidget] = [recipe.models.parentWidget() or recipe] * bool(change.model)
        for setting in settings.applicable():
            if setting.key in change.settings:
                is_in_picker = setting in GENERATOR_SETTINGS
                controls.append(recipe.dataset if is_in_picker else recipe.control(setting.key))
        return controls

    def _area(self, control: QWidget) -> QRect:
        return QRect(control.mapTo(self._page, QPoint()), control.size()).adjusted(-6, -2, 6, 2)

    def _scroll(self) -> None:
        areas = [self._area(control) for control in self.controls]
        top, bottom = (
            min((a.top() for a in areas), default=0),
            max((a.bottom() for a in areas), default=0),
        )
        spare = max(0, self._scroller.viewport().height() - (bottom - top))
        self._scroller.verticalScrollBar().setValue(top - spare // 2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._change and event.type() == QEvent.Type.Paint:
            with QPainter(self._page) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(THEME.colour("chosen"))
                for control in self.controls:
                    painter.drawRoundedRect(self._area(control), 6, 6)
        elif self._change and event.type() == QEvent.Type.LayoutRequest:
            self._page.update()
        return False
