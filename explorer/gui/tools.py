"""The data view's tools. Each turns a stroke into edits, which undo as one."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

import numpy as np
from PySide6.QtCore import Qt, QTimer

from explorer.data import edits
from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Task
from explorer.engine.links import NO_ROWS
from explorer.engine.moment import Standing
from explorer.engine.pictures.marks import WeightMarks
from explorer.engine.shapes import Areas, Dots, Drawing, Shape, rectangles
from explorer.engine.viewport import Box
from explorer.gui.theme import THEME
from explorer.learn.linear import Linear
from explorer.learn.model import Trait
from explorer.learn.models.kmeans import KMeans
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay

if TYPE_CHECKING:
    from explorer.gui.views.data import DataView

REACH, BRUSH, JITTER = 12, 18, 4  # pixels
SPRAY_RADIUS, SPRAY_MS, SPRAY_POINTS = 34, 30, 2


class Tool:
    key: ClassVar[str]
    title: ClassVar[str]
    tip: ClassVar[str]
    shortcut: ClassVar[str]
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor

    def __init__(self, view: DataView) -> None:
        self.view, self.session = view, view.session
        self.start = self.last = np.zeros(2)

    @staticmethod
    def applies(scene: Scene) -> bool:
        return True

    def press(self, xy: Floats) -> None:
        self.start = self.last = xy

    def drag(self, xy: Floats) -> None:
        pass

    def release(self, xy: Floats) -> None:
        pass

    def feedback(self) -> list[Shape]:
        """What the tool itself draws."""
        return []

    def places(self) -> Floats:
        plane = self.view.plane
        return plane.places(self.session.scene.data) if plane else np.zeros((0, 2))

    def nearest(self, xy: Floats) -> Ints:
        distances = self.view.viewport.pixels_between(self.places(), xy)
        return (
            np.array([distances.argmin()])
            if distances.min(initial=np.inf) <= REACH * THEME.scale
            else NO_ROWS
        )

    def has_left(self, xy: Floats) -> bool:
        """Whether the pointer has moved more than a shaking hand would."""
        return self.last is not self.start or bool(
            self.view.viewport.pixels_between(xy[None], self.start) > JITTER
        )

    def add(self, places: Floats, name: str) -> None:
        if plane := self.view.plane:
            task = self.session.scene.data.task
            label = self.session.active_class if task is Task.CLASSIFY else 0
            x, values = plane.inputs_at(places), places[:, 1] if task is Task.REGRESS else None
            self.session.show_overlay(Overlay.COLLAPSE, False)
            self.session.edit_data(name, lambda data: edits.add_points(data, x, label, values))

    def carry(self, rows: Ints, xy: Floats) -> None:
        plane = self.view.plane
        if plane and len(rows) and rows.max() < len(self.session.scene.data) and self.has_left(xy):
            shift, self.last = plane.shift(xy - self.last), xy
            self.session.edit_data("move", lambda data: edits.move_points(data, rows, *shift))


class Add(Tool):
    key, title, shortcut = "add", "Add", "A"
    tip = "Add a point with each click"

    def press(self, xy: Floats) -> None:
        self.add(xy[None], "add a point")


class Spray(Tool):
    key, title, shortcut = "spray", "Spray", "S"
    tip = "Spray points while the button is down"

    def __init__(self, view: DataView) -> None:
        super().__init__(view)
        self._rng = np.random.default_rng(0)
        self._timer = QTimer(view, interval=SPRAY_MS)
        self._timer.timeout.connect(self._puff)

    def press(self, xy: Floats) -> None:
        self.last = xy
        self._puff()
        self._timer.start()

    def drag(self, xy: Floats) -> None:
        self.last = xy

    def release(self, xy: Floats) -> None:
        self._timer.stop()

    def _puff(self) -> None:
        scatter = self._rng.normal(0, SPRAY_RADIUS / 2, (SPRAY_POINTS, 2))
        self.add(self.last + scatter * self.view.viewport.pixel, "spray")

    def feedback(self) -> list[Shape]:
        return _brush_outline(self.view.pointer, SPRAY_RADIUS)


class Pan(Tool):
    key, title, shortcut = "pan", "Pan", "H"
    tip = "Drag the view. The right button pans with any tool, and the wheel zooms"
    cursor = Qt.CursorShape.OpenHandCursor

    def drag(self, xy: Floats) -> None:
        self.view.pan(self.start - xy)


class Move(Pan):
    key, title, shortcut = "move", "Move", "M"
    tip = "Drag a point"
    cursor = Qt.CursorShape.SizeAllCursor

    def press(self, xy: Floats) -> None:
        super().press(xy)
        self._rows = self.nearest(xy)
        if np.isin(self._rows, self.session.selected).any():
            self._rows = self.session.selected

    def drag(self, xy: Floats) -> None:
        if len(self._rows):
            self.carry(self._rows, xy)
        else:
            super().drag(xy)


class Brush(Tool):
    """Acts on every point that it passes over, however fast it moves."""

    def press(self, xy: Floats) -> None:
        super().press(xy)
        self.drag(xy)

    def drag(self, xy: Floats) -> None:
        pixel = self.view.viewport.pixel
        offsets, stroke = (self.places() - self.last) / pixel, (xy - self.last) / pixel
        along = np.clip(offsets @ stroke / (stroke @ stroke or 1), 0, 1)
        gaps = np.hypot(offsets[:, 0] - along * stroke[0], offsets[:, 1] - along * stroke[1])
        self.last = xy
        self.paint(np.flatnonzero(gaps <= BRUSH * THEME.scale))

    def paint(self, rows: Ints) -> None:
        raise NotImplementedError

    def feedback(self) -> list[Shape]:
        return _brush_outline(self.view.pointer, BRUSH)


class Erase(Brush):
    key, title, shortcut = "erase", "Erase", "E"
    tip = "Erase the points under the brush"

    def paint(self, rows: Ints) -> None:
        if len(rows):
            self.session.edit_data("erase", lambda data: edits.remove_points(data, rows))


class Relabel(Brush):
    key, title, shortcut = "relabel", "Relabel", "L"
    tip = "Give the points under the brush the active class"

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.data.task is Task.CLASSIFY

    def paint(self, rows: Ints) -> None:
        label = self.session.active_class
        if (self.session.scene.data.labels[rows] != label).any():
            self.session.edit_data("relabel", lambda data: edits.relabel(data, rows, label))


class Select(Tool):
    key, title, shortcut = "select", "Select", "V"
    tip = "Select a region, then drag it, or press Delete"
    cursor = Qt.CursorShape.ArrowCursor
    _band: Box | None = None

    def press(self, xy: Floats) -> None:
        super().press(xy)
        selected, hit = self.session.selected, self.nearest(xy)
        inside = len(selected) > 1 and Box.around(self.places()[selected], 0).holds(xy)
        if not (inside or np.isin(hit, selected).any()):
            self.session.select(hit)
            self._band = None if len(hit) else Box(xy[0], xy[0], xy[1], xy[1])

    def drag(self, xy: Floats) -> None:
        if self._band is None:
            self.carry(self.session.selected, xy)
            return
        self._band = Box(*np.sort([self.start, xy], axis=0).T.ravel())
        self.session.select(np.flatnonzero(self._band.holds(self.places())))

    def release(self, xy: Floats) -> None:
        self._band = None

    def feedback(self) -> list[Shape]:
        return [Areas(rectangles(*self._band), ink="accent", opacity=0.15)] if self._band else []


class FitByHand(Tool):
    key, title, shortcut = "line", "Fit by hand", "B"
    tip = "Drag the line: by its middle to shift it, by an end to tilt it. Play starts from there"
    cursor = Qt.CursorShape.PointingHandCursor

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.has(Trait.LINE) and scene.is_flat

    def press(self, xy: Floats) -> None:
        super().press(xy)
        marks = (
            self.view.drawing(WeightMarks) if self.view.frame is self.session.live_frame else None
        )
        self._from: Standing | None = marks.payload if marks else None
        self.drag(xy)

    def drag(self, xy: Floats) -> None:
        if self._from and (plane := self.view.plane) and plane.data is self._from.model.data:
            model, weights = self._from.model_as(Linear), self._from.state.weights
            if not plane.has_target and not weights.any():
                weights = np.ones_like(weights)  # zeros have no boundary to take hold of
            score = float(xy[1]) if plane.has_target else model.boundary
            self.session.start_by_hand(model.bent(weights, plane.inputs_at(xy[None]), score))


class Grip(Tool):
    """Drags a centre, or turns PCA's line. A mere click on one goes to the chosen tool."""

    def __init__(self, view: DataView, drawing: Drawing, index: int) -> None:
        super().__init__(view)
        self._source, self._index = drawing.payload, index

    def drag(self, xy: Floats) -> None:
        plane = self.view.plane
        if not (plane and self.has_left(xy)):
            return
        self.last = xy
        if isinstance(self._source, Standing):
            model = self._source.model_as(KMeans)
            centres = model.centres(self._source.state.weights).copy()
            centres[self._index] += plane.shift(xy - self.start)[0] / model.scaler.deviation
            self.session.start_by_hand(centres.ravel())
        else:
            across, up = self._source.centred(xy)
            self.session.change_view(angle=float(np.degrees(np.arctan2(up, across)) % 180))

    def release(self, xy: Floats) -> None:
        if not self.has_left(xy):
            self.view.tool.press(self.start)
            self.view.tool.release(self.start)


def _brush_outline(pointer: Floats | None, radius: float) -> list[Shape]:
    return [] if pointer is None else [Dots(pointer[None], 2 * radius, "ring", ink="muted")]


TOOLS: tuple[type[Tool], ...] = (Add, Spray, Move, Erase, Relabel, Select, FitByHand, Pan)
