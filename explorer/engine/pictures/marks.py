"""What lies over the points: rings on the mistakes and the batch, and the weight vectors."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Task
from explorer.engine.half_planes import segments_in
from explorer.engine.links import NO_ROWS
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.roles import visible_predictions, visible_rows
from explorer.engine.pictures.tracing import outline
from explorer.engine.shapes import (
    Arrow,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    Text,
    class_ink,
    keyed,
    marker_size,
)
from explorer.engine.viewport import Viewport
from explorer.learn.linear import Linear
from explorer.learn.model import State, Trait
from explorer.learn.recipe import DEGREE
from explorer.learn.words import counted
from explorer.scene.view import Overlay

MOST_RINGS = 1500
ARROW_PIXELS = 56


def _wrong_rows(moment: Moment) -> Ints:
    rows = visible_rows(moment)
    wrong: Ints = rows[visible_predictions(moment) != moment.data.labels[rows]]
    return wrong


@dataclass(frozen=True)
class Rings(Picture[Drawing]):
    def make(self, moment: Moment) -> Iterator[Drawing]:
        xy, size = moment.stage.xy, marker_size(len(moment.data))
        shapes: list[Shape] = []
        caption: list[Phrase] = []
        if moment.data.task is Task.CLASSIFY and len(wrong := _wrong_rows(moment)):
            if len(wrong) <= MOST_RINGS:
                shapes.append(
                    Dots(xy[wrong], 1.6 * size + 1, "ring", ink="mistake", name="mistakes")
                )
                caption += keyed("○", "mistake", counted(len(wrong), "mistake"))
            else:
                caption.append(Phrase(f"{len(wrong):,} mistakes: too many to ring.  "))
        move = moment.now.state.move
        if move and move.rows is not None and len(move.rows) <= MOST_RINGS:
            batch = moment.now.model.train[move.rows]
            shapes.append(Dots(xy[batch], 1.5 * size + 10, "ring", name="batch"))
            caption += keyed("○", "ink", "this step’s " + ("batch" if len(batch) > 1 else "point"))
        yield Drawing(shapes, caption)


@dataclass(frozen=True)
class SingledOut(Picture[Drawing]):
    """The points that conflict, or the support vectors."""

    follows = Follows.RUN

    def subject(self, moment: Moment) -> Hashable:
        return moment.now.run, moment.stage

    def is_heavy(self, moment: Moment) -> bool:
        return moment.now.run.heavy

    def make(self, moment: Moment) -> Iterator[Drawing]:
        rows, meaning = moment.now.model.singled_out() or (NO_ROWS, "")
        size = 1.5 * marker_size(len(moment.data)) + 12
        rings = Dots(moment.stage.xy[rows], size, "ring", ink="warning", name="singled out")
        yield Drawing([rings], keyed("○", "warning", f"{len(rows):,} {meaning}") if meaning else [])


@dataclass(frozen=True)
class WeightMarks(Picture[Drawing]):
    """The step before, faintly, and the weight vectors. Its payload is the standing."""

    viewport: Viewport

    def subject(self, moment: Moment) -> Hashable:
        return super().subject(moment), moment.now.at_end

    def can_make(self, moment: Moment) -> bool:
        return moment.has_answer and moment.scene.has(Trait.WEIGHTS) and moment.scene.is_flat

    def is_heavy(self, moment: Moment) -> bool:
        return False

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        now, scene = moment.now, moment.scene
        shapes: list[Shape] = []
        if now.state.move and scene.has(Trait.LINE) and scene.is_iterative and not now.at_end:
            before = yield from outline(now, self.viewport, State(now.state.move.before))
            shapes.append(Lines(before, 1.5, opacity=0.25, name="before"))
        is_straight = scene.data.task is Task.CLASSIFY and scene.settings[DEGREE] == 1
        if is_straight and moment.shows(Overlay.NORMAL):
            shapes += self._vectors(now)
        has_class_vectors = any(shape.name == "class vector" for shape in shapes)
        caption = keyed("→", "ink", "each class’s weights") if has_class_vectors else []
        yield Drawing(shapes, caption, payload=now)

    def _vectors(self, now: Standing) -> list[Shape]:
        model = now.model_as(Linear)
        table = np.zeros((model.outputs, 3))  # b, w₁ and w₂, which is 0 with one input
        table[:, : 1 + model.data.dimensions] = model.coefficients(now.state)
        if Trait.MARGINS in model.traits:
            return self._normal(table[0, 1:], table[0, 0] - model.boundary)
        return self._class_vectors(model.classes, table[:, 1:])

    def _normal(self, weights: Floats, bias: float) -> list[Shape]:
        ends, _ = segments_in(np.append(weights, bias)[None], self.viewport.box)
        if not len(ends):
            return []
        pixel, tail = self.viewport.pixel, ends[0].mean(axis=0)
        uphill = weights * pixel
        head = tail + ARROW_PIXELS * pixel * uphill / np.hypot(*uphill)
        # On unequal scales, w itself would not look perpendicular.
        label = "w" if abs(pixel[0] / pixel[1] - 1) < 0.01 or not weights[1] else "normal"
        tip = tail + 1.25 * (head - tail)
        return [Arrow(tail, head, name="normal"), Text(tip, label, bold=True)]

    def _class_vectors(self, classes: Ints, vectors: Floats) -> list[Shape]:
        """Each class's weights, from the middle of the view, all to one scale."""
        pixel, tail = self.viewport.pixel, self.viewport.box.centre
        uphill = vectors * pixel
        longest = np.hypot(*uphill.T).max()
        if not longest:
            return []
        heads = tail + 2 * ARROW_PIXELS * pixel * uphill / longest
        return [
            Arrow(tail, head, 2.5, ink=class_ink(label), name="class vector")
            for label, head in zip(classes, heads, strict=True)
        ]
