"""The flat views of weight space. Dragging in one sets the weights by hand."""

from collections.abc import Hashable
from typing import Any

from PySide6.QtCore import Qt

from explorer.data.arrays import Floats
from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.pictures.cost_surface import CostSurface, Optimum
from explorer.engine.pictures.feasible import Feasibility, FeasibleSlice, verdict
from explorer.engine.pictures.weight_path import WeightPath
from explorer.engine.pictures.weight_plane import Aim, PathAim, RegionAim
from explorer.engine.shapes import Chart, Phrase
from explorer.gui.session import Session
from explorer.gui.slider import Slider
from explorer.gui.views.base import Toggle, View
from explorer.learn import recipe
from explorer.learn.linear import weight_count
from explorer.learn.model import Trait
from explorer.learn.models.linear_classifier import TARGETS
from explorer.scene.scene import Scene
from explorer.scene.view import SLICE_AT, Overlay


def has_cone(scene: Scene) -> bool:
    """With the boundary at ½, the weights that make no mistake are not the feasible cone."""
    shifted = TARGETS in scene.settings.applicable() and scene.settings[TARGETS] == "zero-one"
    return scene.has(Trait.MARGINS) and not shifted


class PlaneView(View):
    group = "Weight space"
    can_roam = True
    aiming: type[Picture[Aim]]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.aim: Aim | None = None
        self._space: Hashable = None
        self.setCursor(Qt.CursorShape.CrossCursor)

    @property
    def held(self) -> float | None:
        return self.aim.held if self.aim else None

    def show_frame(self, frame: Frame) -> None:
        """Keeps looking at the same place until the new run's destination is known."""
        space, aim = (frame.scene.weights_key(), frame.scene.data.name), frame.get(self.aiming)
        if space != self._space:
            self._space, self.aim = space, None
        if aim and aim != self.aim and (not self.aim or (aim.settled and not self.is_held)):
            self.aim = aim
            self.wants_changed.emit()
        super().show_frame(frame)

    def chart_to_show(self) -> Chart | None:
        return self.roamed_chart(self.aim.chart) if self.aim else None

    def drag(self, xy: Floats) -> None:
        path = self.drawing(WeightPath)
        if (
            path
            and self.frame
            and self.frame.scene.weights_key() == self.session.scene.weights_key()
        ):
            self.session.start_by_hand(path.payload.weights_at(xy))


class CostView(PlaneView):
    key, title = "cost", "Cost"
    tip = "The cost over weight space, and the path of descent. Drag to set the weights by hand."
    aiming = PathAim
    caption_lines = 3

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.LINE) and weight_count(scene.settings) >= 2

    @staticmethod
    def toggles(scene: Scene) -> list[Toggle]:
        tip = "Show the step that each single point would cause."
        return (
            [Toggle(Overlay.FAN, "fan", tip)] if scene.settings[recipe.OPTIMIZER] == "sgd" else []
        )

    def pictures(self) -> list[Picture[Any]]:
        if not self.aim:
            return [PathAim()]
        surface = CostSurface(self.fine_viewport, self.held)
        return [PathAim(), surface, Optimum(), WeightPath(self.viewport, self.held)]


class SliceView(PlaneView):
    key, title = "slice", "Slice"
    tip = "Each point allows a half-plane of weights. Drag to set the weights by hand."
    aiming = RegionAim
    caption_lines = 3

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cut = Slider("Where to slice")
        self.cut.setToolTip("Moves the slice along the third weight.")
        self.cut.setFixedWidth(80)
        self.cut.dragged.connect(self._slice_at)
        self.cut.nudged.connect(lambda way: self._slice_at(self._share + 0.05 * way))
        self.accessory = self.cut

    @staticmethod
    def applies(scene: Scene) -> bool:
        return has_cone(scene) and weight_count(scene.settings) >= 2

    @property
    def chosen(self) -> float | None:
        camera = self.session.scene.view.cameras.get(SLICE_AT)
        return camera[0] if camera and abs(camera[0]) < 1e100 else None

    @property
    def held(self) -> float | None:
        return super().held if self.chosen is None else self.chosen

    def pictures(self) -> list[Picture[Any]]:
        aiming: list[Picture[Any]] = [RegionAim(), Feasibility()]
        if not self.aim:
            return aiming
        region = FeasibleSlice(self.fine_viewport, self.held)
        return [*aiming, region, WeightPath(self.viewport, self.held, with_walls=True)]

    def show_frame(self, frame: Frame) -> None:
        super().show_frame(frame)
        self.cut.setEnabled(self.aim is not None and self.aim.held is not None)
        self.cut.show_share(self._share)

    def caption(self) -> list[Phrase]:
        region = self.drawing(FeasibleSlice)
        separation = self.frame.get(Feasibility) if self.frame else None
        return verdict(separation, region.payload if region else True) + super().caption()

    @property
    def _span(self) -> float:
        return 4 * abs(self.aim.held or self.aim.chart.box.width / 4) if self.aim else 1.0

    @property
    def _share(self) -> float:
        return 0.5 + (self.held or 0) / self._span

    def _slice_at(self, share: float) -> None:
        held = float(f"{(round(share, 2) - 0.5) * self._span:.3g}")
        self.session.look(self.session.scene.view.with_camera(SLICE_AT, (held,)))
