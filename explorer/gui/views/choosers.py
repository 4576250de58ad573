"""Charts over the values of something, where a click adopts the value under it."""

from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import Qt

from explorer.data.arrays import Floats
from explorer.data.dataset import Task
from explorer.engine import sweep
from explorer.engine.picture import Picture
from explorer.engine.pictures.components import ErrorByAngle, ErrorByK, Scree
from explorer.engine.pictures.tuning import Choices, Tuning
from explorer.engine.shapes import Drawing, Lines, upright
from explorer.gui.plot import Layer
from explorer.gui.session import Session
from explorer.gui.views.base import Toggle, View
from explorer.learn.model import Trait
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay


class Chooser(View):
    picture: ClassVar[Picture[Drawing]]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def pictures(self) -> list[Picture[Any]]:
        return [self.picture]

    @property
    def choices(self) -> Choices | None:
        drawing = self.drawing(type(self.picture))
        choices: Choices | None = drawing.payload.choices if drawing else None
        return choices if choices and choices.key in self.session.scene.settings.declared else None

    def layers(self) -> list[Layer]:
        if not (choices := self.choices):
            return super().layers()
        scene = self.session.scene
        present = float(choices.place(scene.settings[scene.setting(choices.key)]))
        return [
            Layer([Lines(upright(present, self.box), 5, ink="accent", opacity=0.25)]),
            *super().layers(),
        ]

    def drag(self, xy: Floats) -> None:
        if choices := self.choices:
            value = choices.nearest(xy[0])
            self.session.edit(
                f"set {choices.key}", lambda scene: scene.with_setting(choices.key, value)
            )


class TuningView(Chooser):
    key, title = "tuning", "Tuning"
    tip = "Training and validation error across a setting’s range. Click to adopt a value."
    picture = Tuning()

    @staticmethod
    def applies(scene: Scene) -> bool:
        return bool(sweep.tunable(scene))

    @staticmethod
    def toggles(scene: Scene) -> list[Toggle]:
        tip = "Tune the penalty instead of the degree."
        return [Toggle(Overlay.TUNE_PENALTY, "by λ", tip)] if len(sweep.tunable(scene)) > 1 else []


class ScreeView(Chooser):
    key, title = "scree", "Scree"
    tip = "Each component’s share of the variance."
    caption_lines = 1
    picture = Scree()

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.COMPONENTS)


class ErrorByKView(Chooser):
    key, title = "error-by-k", "Error by K"
    tip = "K components against K centres, on one scale of error."
    picture = ErrorByK()

    @staticmethod
    def applies(scene: Scene) -> bool:
        rebuilds = scene.has(Trait.COMPONENTS) or scene.has(Trait.CENTRES)
        return scene.data.task is Task.PROJECT and rebuilds


class AngleView(View):
    key, title = "angle", "Error by angle"
    tip = "Reconstruction error and projected variance for each direction of the line."

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.COMPONENTS) and scene.data.dimensions == 2

    def pictures(self) -> list[Picture[Any]]:
        return [ErrorByAngle()]

    def drag(self, xy: Floats) -> None:
        self.session.change_view(angle=float(np.clip(round(xy[0]), 0, 180)))
