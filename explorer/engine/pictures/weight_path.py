"""The weights' path over a plane of weight space, with the present step as an arrow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.links import Walls
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.weight_space import WeightPlane, path_weights, same_space_pins
from explorer.engine.shapes import (
    Arrow,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    keyed,
    sample,
    segments,
)
from explorer.engine.viewport import Viewport
from explorer.learn.linear import Linear
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.words import figure
from explorer.scene.view import Overlay

MOST_RAYS = 60


@dataclass(frozen=True)
class WeightPath(Picture[Drawing]):
    """Its payload is the plane."""

    viewport: Viewport
    held: float | None
    with_walls: bool = False  # lights the half-plane of the point that this step used

    def make(self, moment: Moment) -> Iterator[Drawing]:
        now = moment.now
        model, plane, move = now.model_as(Linear), WeightPlane.of(now, self.held), now.state.move
        path = plane.place(path_weights(now))
        shapes: list[Shape] = [
            Lines([plane.place(path_weights(pin))], 1.6, ink=ink, name="pinned")
            for ink, pin in same_space_pins(moment)
        ]
        caption = _projection_note(model, plane, now.state.weights, has_moved=len(path) > 2)
        if move and move.rows is not None and self.with_walls:
            rows = model.train[move.rows]
            lines = plane.restrict(now.model_as(LinearClassifier).signed[move.rows])
            shapes += Walls(rows, moment.data.labels[rows], lines).light(rows[:5], self.viewport)
        shapes += [Lines([path], 1.6, name="path"), Dots(path[:60], 4)]
        is_stochastic = model.method == "sgd" and model.batches is not None
        if move and is_stochastic and moment.shows(Overlay.FAN) and not self.with_walls:
            fan = _fan(model, plane, move.before)
            shapes += fan.shapes
            caption += fan.caption
        if move and moment.scene.has_timeline:
            shapes.append(Arrow(plane.place(move.before), path[-1], 2.2, ink="accent", name="step"))
        shapes.append(Dots(path[-1:], 12, "knob", name="now"))
        yield Drawing(shapes, caption, grips=path[-1:], payload=plane)


def _projection_note(
    model: Linear, plane: WeightPlane, weights: Floats, has_moved: bool
) -> list[Phrase]:
    present = plane.held_value(weights)
    if present is not None and (has_moved or present != plane.held_value(plane.anchor)):
        name = plane.held_name(model)
        return [Phrase(f"The path is a projection; {name} is now {figure(present, 3)}.  ")]
    return [Phrase("The path is a projection.  ")] if len(weights) > 3 else []


def _fan(model: Linear, plane: WeightPlane, before: Floats) -> Drawing:
    """The step that each single point would have caused, and the step of all of them together."""
    _, slopes, gradient = model.backward(before, model.design, model.targets)
    rows = sample(len(slopes), MOST_RAYS)
    pulls = np.vstack([slopes[rows, None] * model.design[rows], gradient])
    after = before - model.rate * (pulls + model.penalty.decay(before))
    origin, ends = plane.place(before), plane.place(model.penalty.shrink(after, model.rate))
    shapes = [
        Lines(segments(origin[None], ends[:-1]), ink="warning", opacity=0.75, name="fan"),
        Arrow(origin, ends[-1], 2.2, ink="feasible", name="mean step"),
    ]
    some = f" ({len(rows)} of {len(slopes):,})" if len(rows) < len(slopes) else ""
    caption = keyed("—", "warning", f"one point’s step{some}")
    # L1 stops a weight at 0, so the full step is then not quite the mean of the single ones.
    caption += keyed("→", "feasible", "all points’ step" if model.penalty.l1 else "mean")
    return Drawing(shapes, caption)
