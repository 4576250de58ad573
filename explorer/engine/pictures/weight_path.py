"""The weights' path over a plane of weight space, with the present step as an arrow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.engine.links import Walls
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.weight_plane import WeightPlane, path_weights, same_space_pins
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
        caption: list[Phrase] = []
        legend: list[Phrase] = []
        if move and move.rows is not None and self.with_walls:
            rows = model.train[move.rows]
            lines = plane.restrict(now.model_as(LinearClassifier).signed[move.rows])
            shapes += Walls(rows, moment.data.labels[rows], lines).light(rows[:5], self.viewport)
        shapes += [Lines([path], 1.6, name="path"), Dots(path[:60], 4)]
        if (
            move
            and model.batches
            and model.method == "sgd"
            and moment.shows(Overlay.FAN)
            and not self.with_walls
        ):
            shapes += _fan(moment, model, plane)
            legend = keyed("—", "warning", "one point’s step") + keyed("→", "feasible", "mean")
        if move:
            shapes.append(Arrow(plane.place(move.before), path[-1], 2.2, ink="accent", name="step"))
        shapes.append(Dots(path[-1:], 12, "knob", name="now"))
        held, present = plane.held_value(plane.anchor), plane.held_value(now.state.weights)
        if present is not None and (present != held or len(path) > 2):
            name = plane.held_name(model)
            caption.append(
                Phrase(f"The path is a projection; {name} is now {figure(present, 3)}.  ")
            )
        elif len(plane.anchor) > 3:
            caption.append(Phrase("The path is a projection.  "))
        yield Drawing(shapes, caption + legend, grips=path[-1:], payload=plane)


def _fan(moment: Moment, model: Linear, plane: WeightPlane) -> list[Shape]:
    """The step that each single point would have caused. SGD's is the mean of its batch's."""
    assert moment.now.state.move
    before = moment.now.state.move.before
    _, slopes, gradient = model.backward(before, model.design, model.targets)
    rows = sample(len(slopes), MOST_RAYS)
    pulls = np.vstack([slopes[rows, None] * model.design[rows], gradient])
    ends = plane.place(before - model.rate * (pulls + model.penalty.decay(before)))
    origin = plane.place(before)
    return [
        Lines(segments(origin[None], ends[:-1]), ink="warning", opacity=0.75, name="fan"),
        Arrow(origin, ends[-1], 2.2, ink="feasible", name="mean step"),
    ]
