"""The datasets as thumbnails, with the generator's settings beneath them."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QWidget

from explorer.data.builtin import BUILTIN
from explorer.data.dataset import Task
from explorer.data.generators import GENERATORS
from explorer.engine.plane import Stage
from explorer.engine.shapes import Markers, sample
from explorer.engine.viewport import Box
from explorer.gui.session import Session
from explorer.gui.setting_controls import control_for
from explorer.gui.shape_painter import ShapePainter
from explorer.gui.widgets import Button, column, label, row
from explorer.scene.data_settings import LABEL_NOISE, NOISE, SIZE, resample
from explorer.scene.scene import MAX_SEED, Scene
from explorer.scene.sources import named_dataset, new_scene, with_dataset

GENERATOR_SETTINGS = (SIZE, NOISE, LABEL_NOISE)
THUMBNAIL, PER_ROW = QSize(84, 60), 6


class DatasetPicker(QFrame):
    """A popup that stays open, so that the sliders can be tried on what was picked."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, task = session, session.scene.data.task
        self.buttons: dict[str, Button] = {}
        generated = {name: (g.title, "") for name, g in GENERATORS.items() if g.task is task}
        real = {
            name: (builtin.title, builtin.description)
            for name, builtin in BUILTIN.items()
            if task is not Task.REGRESS or builtin.task is task or name == "penguins"
        }
        self.controls = [control_for(setting, session) for setting in GENERATOR_SETTINGS]
        self.again = QPushButton("Draw again")
        self.again.setToolTip("New random points from the same generator.")
        self.again.clicked.connect(lambda: session.start_over("draw again", _drawn_again))
        layout = column(
            label("GENERATED", "heading"),
            self._grid(generated, task),
            row(*self.controls, self.again, spacing=14),
            label("REAL DATA", "heading"),
            self._grid(real, task),
            spacing=6,
        )
        layout.setContentsMargins(14, 6, 14, 12)
        self.setLayout(layout)
        session.edited.connect(self._show_scene)
        self._show_scene()

    def _grid(self, datasets: dict[str, tuple[str, str]], task: Task) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(2)
        grid.setColumnStretch(PER_ROW, 1)
        for index, (name, (title, tip)) in enumerate(datasets.items()):
            button = self.buttons[name] = Button(title, tip=tip)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setCheckable(True)
            button.setIcon(
                thumbnail(new_scene(named_dataset(name, task)), self.devicePixelRatioF())
            )
            button.setIconSize(THUMBNAIL)
            button.setMinimumWidth(132)
            button.clicked.connect(partial(self._pick, name, task))
            grid.addWidget(button, *divmod(index, PER_ROW))
        return grid

    def _pick(self, name: str, task: Task) -> None:
        self._session.start_over(
            "change the dataset", lambda s: with_dataset(s, named_dataset(name, task))
        )
        if name in BUILTIN:
            self.close()

    def _show_scene(self) -> None:
        scene = self._session.scene
        for button in self.buttons.values():
            button.setChecked(button.text() == scene.data.name)
        self.again.setEnabled(scene.data.sample is not None)
        for control in self.controls:
            control.setEnabled(control.setting.applies(scene.settings))
            control.setHidden(
                control.setting is LABEL_NOISE and scene.data.task is not Task.CLASSIFY
            )
            control.show_value(scene.settings)


def _drawn_again(scene: Scene) -> Scene:
    assert scene.data.sample
    seed = (scene.data.sample.seed + 1) % (MAX_SEED + 1)
    return replace(scene, data=resample(scene.data, scene.seed, seed=seed))


def thumbnail(scene: Scene, ratio: float) -> QPixmap:
    pixmap = QPixmap(THUMBNAIL * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    rows = sample(len(scene.data), 300)
    xy = Stage(scene).xy[rows]
    points = Markers(
        xy,
        scene.data.labels[rows],
        np.zeros_like(rows),
        12 if len(rows) < 9 else 5.5 if len(rows) < 70 else 4,
    )
    with QPainter(pixmap) as painter:
        area = QRectF(0, 0, THUMBNAIL.width(), THUMBNAIL.height())
        ShapePainter(painter, area, Box.around(xy, 0.25 if len(rows) < 9 else 0.07)).paint([points])
    return pixmap
