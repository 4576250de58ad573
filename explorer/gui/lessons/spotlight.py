"""Tints the controls that a step is about, and scrolls them into view."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QScrollArea, QWidget

from explorer.gui.dataset_picker import GENERATOR_SETTINGS
from explorer.gui.recipe_panel import RecipePanel
from explorer.gui.session import Session
from explorer.gui.theme import THEME
from explorer.scene.lessons.format import Step

MODEL = "model"  # stands among the settings' keys for the choice of model


class Spotlight(QObject):
    def __init__(self, recipe: RecipePanel, session: Session) -> None:
        super().__init__(recipe)
        self._recipe, self._session = recipe, session
        self._keys: set[str] = set()
        scroller = recipe.findChild(QScrollArea)
        page = scroller.widget() if scroller else None
        assert scroller and page
        self._scroller, self._page = scroller, page
        self._page.installEventFilter(self)

    def aim(self, step: Step | None) -> None:
        """At the controls with which the user would do what Show me does."""
        change = step.show if step else None
        self._keys = set()
        if step and change and not (change.data or change.points):
            asked = step.goal.settings if step.goal else {}
            self._keys = {key for key in change.settings if key in asked or not asked}
            self._keys |= {MODEL} if change.model else set()
        self._page.update()
        QTimer.singleShot(0, self, self._scroll)  # once the controls are laid out

    @property
    def controls(self) -> list[QWidget]:
        recipe = self._recipe
        controls: list[QWidget] = [recipe.models] * (MODEL in self._keys)
        for setting in self._session.scene.settings.applicable():
            if setting.key in self._keys:
                is_in_picker = setting in GENERATOR_SETTINGS
                controls.append(recipe.dataset if is_in_picker else recipe.control(setting.key))
        return controls

    def _area(self, control: QWidget) -> QRect:
        """Its whole row, name and all."""
        top = control.mapTo(self._page, QPoint()).y()
        return QRect(6, top - 2, self._page.width() - 12, control.height() + 4)

    def _scroll(self) -> None:
        areas = [self._area(control) for control in self.controls]
        top, bottom = (
            min((a.top() for a in areas), default=0),
            max((a.bottom() for a in areas), default=0),
        )
        spare = max(0, self._scroller.viewport().height() - (bottom - top))
        self._scroller.verticalScrollBar().setValue(top - spare // 2)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._keys and event.type() == QEvent.Type.Paint:
            with QPainter(self._page) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(THEME.colour("chosen"))
                for control in self.controls:
                    painter.drawRoundedRect(self._area(control), 6, 6)
        elif self._keys and event.type() == QEvent.Type.LayoutRequest:
            self._page.update()
        return False
