"""What all views share: asking for pictures, showing them, the camera, and lighting points."""

import operator
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from explorer.data.arrays import Floats
from explorer.data.dataset import MAX_MAGNITUDE
from explorer.engine.engine import Frame
from explorer.engine.links import NO_ROWS, Links
from explorer.engine.picture import Follows, Picture
from explorer.engine.shapes import Chart, Dots, Drawing, Phrase, Shape, Text
from explorer.engine.viewport import Box
from explorer.gui.plot import BLANK, Layer
from explorer.gui.session import Session
from explorer.gui.surface import Surface
from explorer.gui.theme import THEME
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay

GRIP_PIXELS = 12


class Toggle(NamedTuple):
    overlay: Overlay
    title: str
    tip: str


def box_in(camera: tuple[float, ...] | None) -> Box | None:
    """A flat view's camera is its box, then its ratio. One from a file may be nonsense."""
    if not camera or len(camera) != 5:
        return None
    box = Box(*camera[:4])
    is_sound = min(box.width, box.height) >= 1e-100 and max(map(abs, box)) < 1e150
    return box if is_sound else None


class View(Surface):
    key: ClassVar[str]
    title: ClassVar[str]
    group: ClassVar[str] = ""  # the heading of the card that shows it
    tip: ClassVar[str]
    caption_lines: ClassVar[int] = 2
    can_roam: ClassVar[bool] = False  # pans and zooms

    wants_changed = Signal()
    captioned = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.frame: Frame | None = None
        self.accessory: QWidget | None = None  # a control of its own, shown beside the caption
        self.pointer: Floats | None = None  # the place under the mouse
        self._asked: list[type[Picture[Any]]] = []
        self._lit: tuple[tuple[object, ...], Sequence[Shape]] | None = None  # and its sources
        self.setAccessibleName(self.title)
        self.setAccessibleDescription(self.tip)
        self.moved.connect(self.wants_changed)
        session.lit_changed.connect(self.redraw)

    @staticmethod
    def applies(scene: Scene) -> bool:
        return True

    @staticmethod
    def toggles(scene: Scene) -> list[Toggle]:
        return []

    def pictures(self) -> list[Picture[Any]]:
        """What to ask the engine for. Those that are drawings are layers, bottom first."""
        raise NotImplementedError

    def wanted(self) -> list[Picture[Any]]:
        pictures = self.pictures()
        self._asked = [type(picture) for picture in pictures]
        return pictures

    def drawing(self, kind: type[Picture[Drawing]]) -> Drawing | None:
        return self.frame.get(kind) if self.frame else None

    @property
    def drawings(self) -> dict[type[Picture[Any]], Drawing]:
        values = self.frame.values if self.frame else {}
        return {kind: values[kind] for kind in self._asked if isinstance(values.get(kind), Drawing)}

    def show_frame(self, frame: Frame) -> None:
        self.frame = frame
        if chart := self.chart_to_show():
            self.set_chart(chart)
        elif frame.problem:
            self.set_chart(BLANK)
        self.redraw()
        self.captioned.emit(self.caption())

    def forget(self) -> None:
        """What it showed before it was hidden may no longer be true."""
        self.frame = None
        self.set_layers([])

    def chart_to_show(self) -> Chart | None:
        return next((drawing.chart for drawing in self.drawings.values() if drawing.chart), None)

    def caption(self) -> list[Phrase]:
        return [phrase for drawing in self.drawings.values() for phrase in drawing.caption]

    def layers(self) -> list[Layer]:
        layers = [
            Layer(d.shapes, kind.follows is not Follows.STEP) for kind, d in self.drawings.items()
        ]
        if not layers and self.frame and self.frame.pending.intersection(self._asked):
            return [Layer([Text(self.box.centre, "Working…", ink="muted")])]
        return layers

    def redraw(self) -> None:
        if self.isVisible():
            at = self.key_cursor
            cursor = [] if at is None else [Dots(at[None], 22, "cross", ink="accent")]
            self.set_layers([*self.layers(), Layer(self._lit_shapes()), Layer(cursor)])

    @property
    def links(self) -> Links | None:
        return next((drawing.links for drawing in self.drawings.values() if drawing.links), None)

    def _lit_shapes(self) -> Sequence[Shape]:
        session, links = self.session, self.links
        if not links or not (len(session.hovered) or len(session.selected)):
            return ()
        sources = (links, session.hovered, session.selected, self.area)
        if not (self._lit and all(map(operator.is_, sources, self._lit[0]))):
            self._lit = sources, links.light(session.lit, self.viewport)
        return self._lit[1]

    def grip_at(self, xy: Floats) -> tuple[Drawing, int] | None:
        for drawing in self.drawings.values():
            if drawing.grips is not None and len(drawing.grips):
                distances = self.viewport.pixels_between(drawing.grips, xy)
                if distances.min() <= GRIP_PIXELS * THEME.scale:
                    return drawing, int(distances.argmin())
        return None

    def camera(self, length: int) -> tuple[float, ...] | None:
        """Where the user has left this view."""
        camera = self.session.scene.view.cameras.get(self.key)
        return camera if camera and len(camera) == length else None

    def set_camera(self, camera: Sequence[float] | None) -> None:
        numbers = None if camera is None else tuple(map(float, camera))
        self.session.look(self.session.scene.view.with_camera(self.key, numbers))

    def roamed_chart(self, chart: Chart) -> Chart:
        camera = self.camera(5)
        if not (camera and (box := box_in(camera))):
            return chart
        return chart._replace(box=box, ratio=camera[4] if 1e-200 < camera[4] < 1e200 else 0.0)

    def roam(self, box: Box, ratio: float | None = None) -> None:
        ratio = self.chart.ratio if ratio is None else ratio
        if self.can_roam and max(map(abs, box)) < MAX_MAGNITUDE:
            self.set_camera((*box, ratio))
            self.set_chart(self.chart._replace(box=box, ratio=ratio))

    def zoom(self, factor: float, pivot: Floats) -> None:
        self.roam(self.box.zoomed(np.array([factor, factor]), pivot))

    def pan(self, by: Floats) -> None:
        self.roam(self.box.shifted(by))

    def point_at(self, xy: Floats | None) -> None:
        self.pointer, links = xy, self.links
        is_current = self.frame is not None and self.frame.scene.data is self.session.scene.data
        can_pick = is_current and not self.is_held
        found = links.pick(xy, self.viewport) if links and xy is not None and can_pick else NO_ROWS
        self.session.hover(found)
        self.redraw()
        self.wants_changed.emit()

    def hold(self, button: Qt.MouseButton, xy: Floats) -> None:
        self.session.begin_stroke()
        super().hold(button, xy)

    def let_go(self, xy: Floats) -> None:
        if self.is_held:
            super().let_go(xy)
            self.session.end_stroke()
            self.wants_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.let_go(self._anchor)
        self.forget()

    def showEvent(self, event: QShowEvent) -> None:
        self.wants_changed.emit()
