"""What the model says of the place under the pointer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Task
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.shapes import (
    XY,
    Dots,
    Drawing,
    Lines,
    Shape,
    Text,
    closed,
    keyed,
    marker_size,
    rectangles,
    segments,
)
from explorer.learn.model import Trait
from explorer.learn.models.knn import Knn
from explorer.learn.neighbours import tally, vote_weights
from explorer.learn.scorer import Scorer
from explorer.learn.words import figure, percent

MOST_SPOKES, MOST_RINGS = 100, 1500


class Query(NamedTuple):
    x: Floats  # one row of inputs
    xy: Floats  # its place in the data view


def query_at(moment: Moment, place: XY | None) -> Query:
    """Where the plot hides some inputs, a place is not a query, so the nearest point is."""
    stage = moment.stage
    xy = stage.xy.mean(axis=0) if place is None else np.array(place)
    if moment.scene.is_flat:
        x = stage.plane.inputs_at(xy[None])
        return Query(x, xy if stage.plane.has_target else stage.plane.place(x)[0])
    spread = np.ptp(stage.xy, axis=0)
    row = int((((stage.xy - xy) / np.where(spread > 0, spread, 1)) ** 2).sum(axis=1).argmin())
    return Query(moment.data.x[[row]], stage.xy[row])


class Ballot(NamedTuple):
    """A query's neighbours, nearest first, and how they decided."""

    distances: Floats
    rows: Ints  # of the dataset
    weights: Floats
    totals: Floats  # by class; empty for a regression
    prediction: float

    @staticmethod
    def at(model: Knn, x: Floats) -> "Ballot":
        distances, rows = model.nearest(x, model.k)
        weights, totals = vote_weights(distances, model.by_distance), np.zeros(0)
        if model.task is Task.CLASSIFY:
            totals = tally(model.neighbours.targets[rows], weights, len(model.data.class_names))[0]
        return Ballot(
            distances[0], model.train[rows[0]], weights[0], totals, model.vote(distances, rows)[0]
        )

    def words(self, model: Knn) -> str:
        if model.task is Task.REGRESS:
            mean = "weighted mean" if model.by_distance else "mean"
            return f"{mean} of {model.k}: y = {figure(self.prediction)}"
        names = model.data.class_names
        order = [label for label in np.argsort(-self.totals, kind="stable") if self.totals[label]]
        votes = ", ".join(f"{names[label]} {figure(self.totals[label], 3)}" for label in order)
        is_tied = np.count_nonzero(self.totals == self.totals.max()) > 1
        tie = " (tie: the nearest wins)" if is_tied else ""
        return f"{votes} → {names[int(self.prediction)]}{tie}"


@dataclass(frozen=True)
class Probe(Picture[Drawing]):
    place: XY | None

    def can_make(self, moment: Moment) -> bool:
        return moment.has_answer and moment.data.task is not Task.PROJECT

    def is_heavy(self, moment: Moment) -> bool:
        return moment.now.model.slow or (moment.large and moment.scene.has(Trait.NEIGHBOURS))

    def make(self, moment: Moment) -> Iterator[Drawing]:
        query = query_at(moment, self.place)
        text = "\n".join(_reading(moment, query.x))
        shapes: list[Shape] = [Text(query.xy, text, (0, 0), (18, 18), boxed=True, name="reading")]
        if not moment.scene.is_flat:
            shapes.append(Dots(query.xy[None], 16, "ring"))
        yield Drawing(shapes)


def _reading(moment: Moment, x: Floats) -> list[str]:
    model, state, names = moment.now.model, moment.now.state, moment.data.class_names
    if isinstance(model, Knn):
        return [Ballot.at(model, x).words(model)]
    prediction = model.predict(state, x)[0]
    if model.task is Task.REGRESS:
        return [f"y = {figure(prediction)}"]
    if not isinstance(model, Scorer):
        return [f"→ {names[prediction]}"]
    z = model.scores(state, x)
    chances = model.probabilities(z)
    if chances is not None and z.ndim == 2:
        rows = zip(model.classes, z[0], chances[0], strict=True)
        return [f"{names[k]}:  z = {figure(logit, 3)},  y = {percent(p)}" for k, logit, p in rows]
    chance = "" if chances is None else f" ({percent(chances.max())})"
    return [f"z = {figure(z[0], 3)} → {names[prediction]}{chance}"]


@dataclass(frozen=True)
class Neighbourhood(Picture[Drawing]):
    """The k neighbours of the last place asked about, in the distance's true shape."""

    place: XY | None

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and moment.scene.has(Trait.NEIGHBOURS)

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, query = moment.now.model_as(Knn), query_at(moment, self.place)
        ballot, at = Ballot.at(model, query.x), query.xy
        neighbours = moment.stage.xy[ballot.rows[:MOST_RINGS]]
        if model.task is Task.REGRESS:
            at = np.array([at[0], ballot.prediction])
        shapes: list[Shape] = [
            Lines(segments(at[None], neighbours[:MOST_SPOKES]), opacity=0.5, name="spokes"),
            Dots(neighbours, marker_size(len(moment.data)) + 6, "ring", name="neighbours"),
            Dots(at[None], 9, "knob", name="query"),
        ]
        if moment.scene.is_flat:
            edge = at + _ball(moment, model, ballot.distances[-1])
            shapes.append(Lines([edge], 1.3, opacity=0.75, name="neighbourhood"))
        some = f" (the nearest {MOST_RINGS:,})" if model.k > MOST_RINGS else ""
        yield Drawing(shapes, keyed("○", "ink", f"query and neighbours{some}"))


def _ball(moment: Moment, model: Knn, radius: float) -> Floats:
    """A diamond, a circle or a square, in the data's units; a band where one axis counts."""
    unit = np.append(model.scaler.unit, 0)[:2]  # 0 for an axis that the distance ignores
    if not unit.all():
        spread = np.ptp(moment.stage.xy, axis=0)
        endless = 100 * np.where(spread > 0, spread, max(spread.max(), 1.0))
        across, up = np.where(unit > 0, radius * unit, endless)
        return closed(rectangles(-across, across, -up, up)[0])
    turn = np.linspace(0, 2 * np.pi, 97)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    lengths = np.linalg.norm(circle, model.neighbours.order, axis=1)
    ball: Floats = radius * unit * circle / lengths[:, None]
    return ball
