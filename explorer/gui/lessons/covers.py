"""A lesson's thumbnail, worked out by the engine a few milliseconds at a time."""

from collections.abc import Generator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QPainter, QPixmap

from explorer.engine.engine import Engine, Frame, Request
from explorer.engine.picture import Picture
from explorer.engine.pictures.cost_surface import CostSurface
from explorer.engine.pictures.feasible import FeasibleSlice
from explorer.engine.pictures.pinned import Pinned
from explorer.engine.pictures.points import Points
from explorer.engine.pictures.projection import Clusters, Projection
from explorer.engine.pictures.regions import Regions
from explorer.engine.pictures.residuals import Residuals
from explorer.engine.pictures.weight_path import WeightPath
from explorer.engine.pictures.weight_plane import PathAim, RegionAim
from explorer.engine.shapes import Areas, Lines, Markers, Raster, Shape
from explorer.engine.viewport import Box, Viewport
from explorer.gui.shape_painter import ShapePainter
from explorer.gui.theme import THEME
from explorer.gui.views.base import box_in
from explorer.learn.model import Trait
from explorer.scene.lessons import staged
from explorer.scene.lessons.format import Lesson
from explorer.scene.scene import Scene

SIZE = QSize(140, 104)
AIMS: dict[str, type[Picture[Any]]] = {"data": Points, "cost": PathAim, "slice": RegionAim}


class Thumbnail(NamedTuple):
    box: Box = Box(0, 1, 0, 1)
    shapes: tuple[Shape, ...] = ()

    def pixmap(self, ratio: float) -> QPixmap:
        area = QRectF(0, 0, SIZE.width(), SIZE.height())
        plot, framed = QPixmap(SIZE * ratio), QPixmap(SIZE * ratio)
        plot.fill(THEME.colour("card"))
        framed.fill(Qt.GlobalColor.transparent)
        for pixmap in (plot, framed):
            pixmap.setDevicePixelRatio(ratio)
        with QPainter(plot) as painter:
            ShapePainter(painter, area, self.box).paint(self.shapes)
        with QPainter(framed) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(THEME.colour("outline"))
            painter.setBrush(QBrush(plot))
            painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        return framed


def thumbnail_of(lesson: Lesson, ratio: float) -> Generator[None, None, Thumbnail]:
    step, _, scene = next(islice(staged(lesson), lesson.cover.step - 1, None))
    if step.show and step.show.play:
        scene = replace(scene, step=None)
    engine, view = Engine(), lesson.cover.view
    aim = (yield from _finished(engine, scene, [AIMS[view]()])).values[AIMS[view]]
    box = box_in(scene.view.cameras.get(view)) or aim.chart.box
    if aim.chart.ratio:
        box = box.with_aspect(aim.chart.ratio * SIZE.width() / SIZE.height())
    port = Viewport(box, round(ratio * SIZE.width()), round(ratio * SIZE.height()))
    layers: list[Picture[Any]]
    if view == "data":
        points = Clusters() if scene.has(Trait.CLUSTERS) else Points()
        layers = [Regions(port), Residuals(port), Pinned(port), Projection(port), points]
    else:
        ground = CostSurface if view == "cost" else FeasibleSlice
        layers = [ground(port, aim.held), WeightPath(port, aim.held)]
    drawings = (yield from _finished(engine, scene, layers)).values.values()
    shapes = (shape for drawing in drawings for shape in drawing.shapes)
    return Thumbnail(box, tuple(filter(None, map(_in_miniature, shapes))))


def _finished(
    engine: Engine, scene: Scene, pictures: list[Picture[Any]]
) -> Generator[None, None, Frame]:
    while (frame := engine.turn(Request(scene, pictures))).busy:
        yield
    return frame


def _in_miniature(shape: Shape) -> Shape | None:
    if isinstance(shape, Markers):
        return replace(shape, size=10 if len(shape.xy) < 9 else 0.5 * shape.size)
    if isinstance(shape, Lines):
        return replace(shape, width=0.7 * shape.width)
    return shape if isinstance(shape, Raster | Areas) else None
