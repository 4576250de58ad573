"""The data view: the points, what the model makes of them, and the tools that edit them."""

from typing import Any

from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation, Signal

from explorer.data.arrays import Floats
from explorer.data.dataset import Role, Task
from explorer.data.generators import true_function
from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.pictures.marks import Rings, SingledOut, WeightMarks
from explorer.engine.pictures.pinned import Pinned
from explorer.engine.pictures.points import Points
from explorer.engine.pictures.probe import Neighbourhood, Probe
from explorer.engine.pictures.projection import Clusters, Projection
from explorer.engine.pictures.regions import Regions
from explorer.engine.pictures.residuals import Residuals
from explorer.engine.pictures.voronoi import Voronoi
from explorer.engine.plane import ComponentPlane, Plane, bearing_camera, stage_key
from explorer.engine.shapes import Chart, Lines
from explorer.gui.plot import Layer
from explorer.gui.session import Session
from explorer.gui.tools import TOOLS, Grip, Tool
from explorer.gui.views.base import Toggle, View
from explorer.learn.model import Trait
from explorer.learn.models.knn import K
from explorer.learn.recipe import DEGREE
from explorer.scene.scene import Scene
from explorer.scene.view import DATA_CAMERA, Overlay

DENSE = 250  # more points than this would bury the boundary, so it is drawn over them


class DataView(View):
    key, title = DATA_CAMERA, "Data"
    tip = "Click to use the tool. Or move a cursor with the arrow keys, and press Enter."
    can_roam = True

    tool_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tools = {kind.key: kind(self) for kind in TOOLS}
        self.tool: Tool = self.tools["add"]
        self._active: Tool | None = None  # the one that has the present stroke
        self._collapse = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=900)
        self._collapse.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._collapse.valueChanged.connect(self.wants_changed)
        self._collapsing = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(self.tool.cursor)
        session.changed.connect(self._follow_scene)
        self._follow_scene()

    @staticmethod
    def toggles(scene: Scene) -> list[Toggle]:
        data, regress = scene.data, scene.data.task is Task.REGRESS
        turns, planar = scene.has(Trait.COMPONENTS), scene.is_planar
        has_vector = scene.has(Trait.WEIGHTS) and scene.is_flat and scene.settings[DEGREE] == 1
        offers = {
            Toggle(Overlay.RESIDUALS, "residuals", "A line from each point to the fit."): regress,
            Toggle(Overlay.SQUARES, "squares", "Each residual’s square."): regress,
            Toggle(Overlay.NOISE, "Gaussian", "The noise around the fit."): regress
            and scene.is_flat,
            Toggle(Overlay.TRUTH, "truth", "The generator’s function."): bool(true_function(data)),
            Toggle(Overlay.NORMAL, "w", "The weight vector."): has_vector and not regress,
            Toggle(Overlay.VORONOI, "cells", "Each point’s Voronoi cell."): _has_cells(scene),
            Toggle(Overlay.LEAST_SQUARES, "least squares", "Regress x₂ on x₁."): turns and planar,
            Toggle(Overlay.COLLAPSE, "project", "Move the points to their projections."): turns,
            Toggle(Overlay.TEST, "reveal test", "Show results on the test points."): bool(
                len(data.rows(Role.TEST))
            ),
        }
        return [toggle for toggle, offered in offers.items() if offered]

    def set_tool(self, key: str) -> None:
        self.tool = self.tools[key]
        self.setCursor(self.tool.cursor)
        self.tool_changed.emit()
        self.redraw()

    @property
    def plane(self) -> Plane | None:
        """None until the points on screen are those of the open dataset."""
        points, data = self.drawing(Points), self.session.scene.data
        if not points:
            return None
        plane: Plane = points.payload
        return (
            plane
            if (plane.data.feature_names, plane.data.task) == (data.feature_names, data.task)
            else None
        )

    def pictures(self) -> list[Picture[Any]]:
        scene, viewport = self.session.scene, self.viewport
        cells = _has_cells(scene) and Overlay.VORONOI in scene.view.overlays
        hovering = self.pointer is not None and not self.is_held
        return [
            Regions(self.fine_viewport),
            *([Voronoi(self.fine_viewport)] if cells else []),
            Residuals(viewport),
            Pinned(viewport),
            WeightMarks(viewport),
            Neighbourhood(scene.view.query),
            Points(),
            Clusters(),
            Projection(viewport, self._collapse.currentValue()),
            Rings(),
            SingledOut(),
            *([Probe(scene.view.query)] if hovering else []),
        ]

    def show_frame(self, frame: Frame) -> None:
        points = frame.get(Points)
        is_current = stage_key(frame.scene) == stage_key(self.session.scene)
        if points and points.chart and is_current and not self.camera(5):
            # The fit is kept, so that the view stays put while points come and go.
            self.set_camera((*points.chart.box, points.chart.ratio))
        if is_current or self.camera(5):
            super().show_frame(frame)
        if is_current:
            self._keep_bearings()

    def _keep_bearings(self) -> None:
        """Notes which way the principal axes on show point, for the next edit to follow."""
        plane, projection, view = self.plane, self.drawing(Projection), self.session.scene.view
        if isinstance(plane, ComponentPlane):
            shown = dict(zip(plane.columns, plane.basis, strict=True))
        else:
            shown = dict(enumerate(projection.payload.directions[:2])) if projection else {}
        for index, direction in shown.items():
            view = view.with_camera(bearing_camera(index), tuple(direction.tolist()))
        self.session.look(view)

    def chart_to_show(self) -> Chart | None:
        points = self.drawing(Points)
        return self.roamed_chart(points.chart) if points and points.chart else None

    def layers(self) -> list[Layer]:
        replaced = self.drawing(Clusters) or (
            self.drawing(Projection) and self._collapse.currentValue()
        )
        points = self.drawing(Points)
        layers = [
            layer
            for layer in super().layers()
            if not (replaced and points and layer.shapes is points.shapes)
        ]
        if (regions := self.drawing(Regions)) and len(self.session.scene.data) > DENSE:
            layers += [Layer([line]) for line in regions.shapes if isinstance(line, Lines)]
        if feedback := (self._active or self.tool).feedback():
            layers.append(Layer(feedback))
        return layers

    def _follow_scene(self) -> None:
        scene = self.session.scene
        collapsing = Overlay.COLLAPSE in scene.view.overlays and scene.has(Trait.COMPONENTS)
        if collapsing != self._collapsing:
            self._collapsing, ways = collapsing, QVariantAnimation.Direction
            self._collapse.setDirection(ways.Forward if collapsing else ways.Backward)
            self._collapse.start()
        if not self.tool.applies(scene):
            self.set_tool("add")

    @property
    def is_animating(self) -> bool:
        return self._collapse.state() == QVariantAnimation.State.Running

    def point_at(self, xy: Floats | None) -> None:
        super().point_at(xy)
        if xy is not None:
            self.session.change_view(query=(float(xy[0]), float(xy[1])))
        on_grip = xy is not None and self.grip_at(xy)
        self.setCursor(Qt.CursorShape.OpenHandCursor if on_grip else self.tool.cursor)

    def press(self, xy: Floats) -> None:
        if self.plane:
            grip = self.grip_at(xy)
            self._active = Grip(self, *grip) if grip else self.tool
            self._active.press(xy)

    def drag(self, xy: Floats) -> None:
        self.pointer = xy
        if self._active and self.plane:
            self._active.drag(xy)
            self.redraw()

    def release(self, xy: Floats) -> None:
        active, self._active = self._active, None
        if active:
            active.release(xy)
            self.redraw()


def _has_cells(scene: Scene) -> bool:
    return scene.has(Trait.NEIGHBOURS) and scene.is_planar and scene.settings[K] == 1
