"""The learning curve. A click on it goes to that step."""

from typing import Any

from explorer.data.arrays import Floats
from explorer.engine.picture import Picture
from explorer.engine.pictures.learning_curve import LearningCurve
from explorer.gui.views.base import Toggle, View
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay


class LearningCurveView(View):
    key, title = "curve", "Learning curve"
    tip = "The cost at each step. Hover to read it; click to go there."
    caption_lines = 1

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.is_iterative

    @staticmethod
    def toggles(scene: Scene) -> list[Toggle]:
        return [
            Toggle(Overlay.LOG_SCALE, "log", "Plot the cost on a log scale."),
            Toggle(
                Overlay.BY_EXAMPLES, "examples", "Plot against the examples seen, not the steps."
            ),
        ]

    def pictures(self) -> list[Picture[Any]]:
        return [LearningCurve(None if self.pointer is None else float(self.pointer[0]))]

    def press(self, xy: Floats) -> None:
        if drawing := self.drawing(LearningCurve):
            self.session.set_playing(False)
            self.session.go_to(max(0, round(xy[0] / drawing.payload)))
