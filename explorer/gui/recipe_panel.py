"""The controls, top to bottom as the course's recipe runs. Only those that apply are shown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import pairwise
from threading import Thread
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QWidget

from explorer.data.dataset import Role, Task
from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.pictures.figures import LearningRates
from explorer.gui.dataset_picker import GENERATOR_SETTINGS, DatasetPicker
from explorer.gui.session import Session
from explorer.gui.setting_controls import Control, NumberControl, control_for, named_row
from explorer.gui.theme import THEME
from explorer.gui.widgets import Picker, column, label, literal, plain_tip
from explorer.learn.model import Trait
from explorer.learn.models import models_for
from explorer.learn.recipe import LEARNING_RATE
from explorer.learn.settings import Group, Setting
from explorer.scene.scene import Scene
from explorer.scene.sources import suggested, with_components_as_data
from explorer.scene.view import DATA_CAMERA

WIDTH = 256


class RecipePanel(QFrame):
    columns_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        THEME.changed.connect(self._restyle)
        self._restyle()
        self._session = session
        self._controls: dict[Setting[Any], Control] = {}
        self._order: list[QWidget] = []
        self._headings = {group: label(group.upper(), "heading") for group in Group}
        self.dataset = self._button("", "Pick a dataset, and its size and noise.", self.open_picker)
        self.dataset.setObjectName("picker")
        self.dataset.setAccessibleName("Dataset")
        self.models = Picker("Model", self._pick_model)
        # k-NN's trees are slow to import, and reading the menu takes longer.
        self.models.opened.connect(
            lambda: Thread(target=import_module, args=["scipy.spatial"]).start()
        )
        self.axes = [
            Picker(name, partial(self._pick_axis, axis))
            for axis, name in enumerate(("Across", "Up"))
        ]
        self.columns = self._button(
            "Choose columns…", "Pick other features or another target.", self.columns_wanted.emit
        )
        self.use_as_data = self._button(
            "Use as data", "Carry on with the kept components as the features.", self._use_as_data
        )
        self.forget_start = self._button(
            "Forget the hand-set start", "Go back to the usual start.", self._forget_start
        )
        self.forget_line = self._button(
            "Back to PCA’s line",
            "Drop the line that was turned by hand.",
            lambda: session.change_view(angle=None),
        )
        self._rows = {
            "dataset": named_row("Set", self.dataset),
            "model": named_row("Model", self.models),
            "across": named_row("Across", self.axes[0]),
            "up": named_row("Up", self.axes[1]),
        }
        self._list = column(None, spacing=5)
        self._list.setContentsMargins(12, 2, 12, 8)
        page, scroller = QWidget(), QScrollArea(widgetResizable=True)
        page.setLayout(self._list)
        scroller.setWidget(page)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        frame = column(scroller)
        frame.setContentsMargins(0, 3, 1, 3)
        self.setLayout(frame)
        self._shown: object = None
        session.edited.connect(self._show_scene)
        session.changed.connect(self._follow_view)
        self._follow_view()

    def _restyle(self) -> None:
        self.setFixedWidth(round(WIDTH * THEME.scale))

    def control(self, key: str) -> Control:
        return self._controls[self._session.scene.setting(key)]

    def wanted(self) -> list[Picture[Any]]:
        return [LearningRates()]

    def show_frame(self, frame: Frame) -> None:
        control, rates = self._controls.get(LEARNING_RATE), frame.get(LearningRates)
        if isinstance(control, NumberControl) and rates:
            control.show_rates(*rates)

    def open_picker(self) -> DatasetPicker:
        picker = DatasetPicker(self._session, self)
        picker.move(self.dataset.mapToGlobal(self.dataset.rect().bottomLeft()) + QPoint(-70, 4))
        picker.show()
        return picker

    def _button(self, text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
        button = QPushButton(text)
        button.setToolTip(plain_tip(tip))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(lambda: clicked())
        return button

    def _follow_view(self) -> None:
        view = self._session.scene.view
        if (shown := (view.axes, view.components, view.angle is None)) != self._shown:
            self._shown = shown
            self._show_scene()

    def _show_scene(self) -> None:
        scene = self._session.scene
        self._arrange(self._widgets_for(scene))
        name = self.fontMetrics().elidedText(scene.data.name, Qt.TextElideMode.ElideRight, 124)
        self.dataset.setText(literal(name))
        titles = {model.name: model.title for model in (*models_for(scene.data.task), scene.kind)}
        self.models.offer(titles, scene.model)
        if not scene.is_flat:
            self._show_axes(scene)
        for widget in self._order:
            if isinstance(widget, Control):
                widget.show_value(scene.settings)

    def _widgets_for(self, scene: Scene) -> list[QWidget]:
        groups: dict[Group, list[QWidget]] = {group: [] for group in Group}
        groups[Group.DATA].append(self._rows["dataset"])
        groups[Group.MODEL].append(self._rows["model"])
        for group, widget, shown in (
            (Group.DATA, self.columns, scene.data.from_table),
            (Group.DATA, self._rows["across"], not scene.is_flat),
            (
                Group.DATA,
                self._rows["up"],
                not scene.is_flat and scene.data.task is not Task.REGRESS,
            ),
        ):
            groups[group] += [widget] * shown
        for setting in scene.settings.applicable():
            if setting not in GENERATOR_SETTINGS:
                if setting not in self._controls:
                    self._controls[setting] = control_for(setting, self._session)
                groups[setting.group].append(self._controls[setting])
        groups[Group.MODEL] += [self.use_as_data] * (
            scene.has(Trait.COMPONENTS) and bool(len(scene.data.rows(Role.TRAIN)))
        )
        groups[Group.MODEL] += [self.forget_line] * (scene.view.angle is not None)
        groups[Group.OPTIMIZER] += [self.forget_start] * (scene.start is not None)
        return [
            w
            for group, widgets in groups.items()
            if widgets
            for w in (self._headings[group], *widgets)
        ]

    def _arrange(self, order: list[QWidget]) -> None:
        """Those that stay are never hidden, so a slider keeps the mouse while others change."""
        if order == self._order:
            return
        for widget in self._order:
            self._list.removeWidget(widget)
            if widget not in order:
                widget.hide()
        for place, widget in enumerate(order):
            self._list.insertWidget(place, widget)
            widget.show()
        self._order = order
        stops = [
            part
            for w in order
            for part in (w, *w.findChildren(QWidget))
            if part.focusPolicy() & Qt.FocusPolicy.TabFocus
            and not part.isWindow()
            and part.window() is self.window()
        ]
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)

    def _show_axes(self, scene: Scene) -> None:
        options = {f"column {n}": name for n, name in enumerate(scene.data.feature_names)}
        if scene.data.task is not Task.REGRESS:
            count = min(scene.data.dimensions, 64)
            options |= {f"component {n}": f"Component {n + 1}" for n in range(count)}
        kind = "component" if scene.view.components else "column"
        for picker, axis in zip(self.axes, scene.view.axes, strict=True):
            picker.offer(options, f"{kind} {axis}")

    def _pick_axis(self, axis: int, option: str) -> None:
        view = self._session.scene.view
        kind, number = option.split()
        components = kind == "component"
        axes = list(view.axes if components == view.components else (0, 1))
        if axes[1 - axis] == int(number):
            axes.reverse()
        axes[axis] = int(number)
        self._session.look(
            replace(
                view.with_camera(DATA_CAMERA, None), axes=(axes[0], axes[1]), components=components
            )
        )

    def _pick_model(self, name: str) -> None:
        if name != self._session.scene.model:
            self._session.start_over(
                "change the model", lambda scene: suggested(scene.with_model(name))
            )

    def _use_as_data(self) -> None:
        self._session.start_over("use the components as data", with_components_as_data)

    def _forget_start(self) -> None:
        self._session.edit(
            "forget the start", lambda scene: replace(scene, start=None, resume=None)
        )
