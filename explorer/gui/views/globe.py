"""The globe. Dragging turns it; dragging the weights' knob moves the boundary."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from explorer.data.arrays import Floats
from explorer.engine import sphere
from explorer.engine.engine import Frame
from explorer.engine.picture import Picture
from explorer.engine.pictures.feasible import Feasibility, verdict
from explorer.engine.pictures.globe import Bearing, Globe, GlobeAim, GlobePath, GlobeRegion
from explorer.engine.shapes import Chart, Phrase
from explorer.engine.viewport import Box
from explorer.gui.session import Session
from explorer.gui.views.base import View
from explorer.gui.views.weight_plane import has_cone
from explorer.learn.linear import weight_count
from explorer.scene.scene import Scene

MOST_ZOOM = 2**20
AIMED = "globe-aim"  # the camera that the globe chose for itself


class GlobeView(View):
    key, title, group = "globe", "Globe", "Weight space"
    tip = "Every direction of the three weights. Drag to turn it, or drag the weights’ knob."
    can_roam = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._last = np.zeros(2)
        self._length: float | None = None  # of the weights, while their knob is held
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    @staticmethod
    def applies(scene: Scene) -> bool:
        return has_cone(scene) and weight_count(scene.settings) == 3

    @property
    def bearing(self) -> Bearing | None:
        return self._stored(self.key) or self._stored(AIMED)

    def _stored(self, name: str) -> Bearing | None:
        """A camera from a file may be nonsense."""
        camera = self.session.scene.view.cameras.get(name, ())
        if len(camera) != 10 or not 1 <= camera[9] <= MOST_ZOOM or max(map(abs, camera[:9])) > 2:
            return None
        rotation = np.reshape(camera[:9], (3, 3))
        return (
            Bearing(camera[:9], camera[9])
            if np.allclose(rotation @ rotation.T, np.eye(3))
            else None
        )

    def pictures(self) -> list[Picture[Any]]:
        aiming: list[Picture[Any]] = [GlobeAim(), Feasibility()]
        if not (bearing := self.bearing):
            return aiming
        self.set_chart(_chart(bearing))  # now, since the shading is asked for in its pixels
        layers = Globe(self.fine_viewport, bearing.rotation), GlobeRegion(bearing.rotation)
        return [*aiming, *layers, GlobePath(self.viewport, bearing.rotation)]

    def show_frame(self, frame: Frame) -> None:
        aim, aimed = frame.get(GlobeAim), self._stored(AIMED)
        is_current = frame is self.session.live_frame
        if aim and is_current and not (aimed and (self.is_held or aimed.is_near(aim))):
            self.session.look(self.session.scene.view.with_camera(AIMED, (*aim.rotation, aim.zoom)))
        super().show_frame(frame)

    def chart_to_show(self) -> Chart | None:
        return _chart(self.bearing) if self.bearing else None

    def caption(self) -> list[Phrase]:
        phrases = verdict(self.frame.get(Feasibility) if self.frame else None)
        for kind in (GlobePath, GlobeRegion, Globe):
            phrases += drawing.caption if (drawing := self.drawing(kind)) else []
        if self.bearing and self.bearing.zoom > 1:
            phrases.append(Phrase(f"Zoomed {self.bearing.zoom:,.1f}×.".replace(".0×", "×")))
        return phrases

    def press(self, xy: Floats) -> None:
        grip = self.grip_at(xy)
        self._last, self._length = xy, (grip[0].payload or 1.0) if grip else None

    def drag(self, xy: Floats) -> None:
        if self._length and self.bearing:
            rotation = np.reshape(self.bearing.rotation, (3, 3))
            self.session.start_by_hand(self._length * sphere.direction_at(xy, rotation))
        else:
            self.pan(self._last - xy)

    def pan(self, by: Floats) -> None:
        if bearing := self.bearing:
            rotation = sphere.turned(np.reshape(bearing.rotation, (3, 3)), *-by)
            self._last, self._anchor = self._last - by, self._anchor - by
            self.set_camera((*rotation.ravel(), bearing.zoom))

    def zoom(self, factor: float, pivot: Floats) -> None:
        if bearing := self.bearing:
            self.set_camera((*bearing.rotation, min(max(bearing.zoom / factor, 1), MOST_ZOOM)))


def _chart(bearing: Bearing) -> Chart:
    return Chart(Box.about(np.zeros(2), 2.04 / bearing.zoom, 2.04 / bearing.zoom), ratio=1)
