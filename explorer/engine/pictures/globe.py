"""The globe: only the direction of three weights matters, so each point is a great circle."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine import sphere
from explorer.engine.links import GreatCircles
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.tints import MOST_SHADED, mistake_codes
from explorer.engine.pictures.weight_space import path_weights, same_space_pins
from explorer.engine.shapes import (
    CLEAR,
    Areas,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Raster,
    Shape,
    invite,
    keyed,
    sample,
    sample_note,
)
from explorer.engine.viewport import Viewport
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.recipe import START

Rotation = tuple[float, ...]  # the nine entries of a rotation matrix, row by row
LIMB = np.column_stack([f(np.linspace(0, 2 * np.pi, 181)) for f in (np.cos, np.sin)])
LEAN_WITHOUT_REGION, LEAN_WITH_REGION = 0.4, 0.75  # toward the start
SMALL_REGION = 0.06  # radians


class Bearing(NamedTuple):
    rotation: Rotation
    zoom: float

    def is_near(self, other: "Bearing") -> bool:
        """Near enough that turning from one to the other would only distract."""
        angle = math.dist(self.rotation[6:], other.rotation[6:])
        return self.zoom == other.zoom and angle * self.zoom < 0.5


@dataclass(frozen=True)
class GlobeAim(Picture[Bearing]):
    """Faces the feasible region, leaning toward the start, and zooms in where it is small."""

    follows = Follows.PROBLEM

    def subject(self, moment: Moment) -> Hashable:
        scene = moment.scene
        return scene.problem_key(), scene.seed, scene.settings[START], scene.is_iterative

    def is_heavy(self, moment: Moment) -> bool:
        return True

    def make(self, moment: Moment) -> Iterator[Bearing]:
        model = moment.now.model_as(LinearClassifier)
        inside = model.separation.weights
        centre: Floats
        if inside is None:
            # The least-squares classifier is near the fewest mistakes.
            centre, radius = np.linalg.lstsq(model.design, model.signs)[0].astype(float), np.pi
        else:
            centre, radius = sphere.cone_centre(feasible_corners(model), inside)
        centre = _direction(centre) if centre.any() else np.array([0.0, 1.0, 0.0])
        zoom = _zoom_for(radius)
        if zoom == 1:
            start = _direction(model.start().weights)
            lean = LEAN_WITHOUT_REGION if inside is None else LEAN_WITH_REGION
            centre = centre + lean * _direction(start - (start @ centre) * centre)
        rotation = sphere.facing(centre, np.array([1.0, 0.0, 0.0]))
        yield Bearing(tuple(rotation.ravel().tolist()), zoom)


@dataclass(frozen=True)
class Globe(Picture[Drawing]):
    follows = Follows.PROBLEM
    viewport: Viewport
    rotation: Rotation

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, rotation = moment.now.model_as(LinearClassifier), _matrix(self.rotation)
        shaded = sample(len(model.signed), MOST_SHADED)
        counts = sphere.globe_violations(model.signed[shaded], rotation, self.viewport)
        codes = np.where(counts < 0, CLEAR, mistake_codes(counts, len(shaded)))
        shapes = [
            Raster(codes, self.viewport.box, "depth", name="mistakes"),
            Lines([LIMB], 1.6, ink="faint"),
        ]
        standardized = "Standardized weights. " if model.standardized else ""
        caption = [Phrase(f"{standardized}Darker: more mistakes. "), invite("Drag to turn.")]
        caption += sample_note(len(shaded), len(model.signed), "Shaded from")
        links = GreatCircles(model.train, moment.data.labels[model.train], model.signed, rotation)
        yield Drawing(shapes, caption, links=links)


@dataclass(frozen=True)
class GlobeRegion(Picture[Drawing]):
    follows = Follows.PROBLEM
    rotation: Rotation

    def is_heavy(self, moment: Moment) -> bool:
        return True

    def make(self, moment: Moment) -> Iterator[Drawing]:
        corners = feasible_corners(moment.now.model_as(LinearClassifier))
        if not len(corners):
            yield Drawing()
            return
        outline = sphere.visible_region(corners, _matrix(self.rotation))
        words = "feasible: no mistakes" if len(outline) else "feasible, on the far side"
        yield Drawing(
            [Areas([outline], ink="feasible", name="feasible")], keyed("■", "feasible", words)
        )


@dataclass(frozen=True)
class GlobePath(Picture[Drawing]):
    """Its payload is the length of the present weights."""

    viewport: Viewport
    rotation: Rotation

    def make(self, moment: Moment) -> Iterator[Drawing]:
        now, rotation = moment.now, _matrix(self.rotation)
        model, move, path = now.model_as(LinearClassifier), now.state.move, path_weights(now)
        shapes: list[Shape] = []
        if move and move.rows is not None:
            rows, signed = model.train[move.rows], model.signed[move.rows]
            circles = GreatCircles(rows, moment.data.labels[rows], signed, rotation)
            shapes += circles.light(rows[:5], self.viewport)
        for ink, pin in same_space_pins(moment):
            pinned = sphere.front_path(path_weights(pin), rotation)
            shapes.append(Lines(pinned, 1.6, ink=ink, name="pinned"))
        seen = _direction(path) @ rotation.T
        early, here = seen[:60], seen[-1:]
        shapes += [
            Lines(sphere.front_path(path, rotation), 1.8, name="path"),
            Dots(early[early[:, 2] > 0, :2], 4),
        ]
        caption = []
        if not now.state.weights.any():
            caption.append(Phrase("The weights are 0, so they have no direction yet.  ", "ink"))
        elif here[0, 2] < 0:
            caption.append(Phrase("The weights are on the far side.  ", "ink"))
        else:
            shapes.append(Dots(here[:, :2], 14, "knob", name="now"))
        grips, length = here[here[:, 2] >= 0, :2], float(np.linalg.norm(now.state.weights))
        yield Drawing(shapes, caption, grips=grips, payload=length)


@lru_cache(maxsize=1)
def feasible_corners(model: LinearClassifier) -> Floats:
    inside = model.separation.weights
    return np.zeros((0, 3)) if inside is None else sphere.cone_corners(model.signed, inside)


def _zoom_for(radius: float) -> float:
    """The power of two that makes a region of this radius large enough to see."""
    if not radius:
        return 1.0
    return float(np.clip(2 ** np.ceil(np.log2(SMALL_REGION / radius)), 1, 2**20))


def _matrix(rotation: Rotation) -> Floats:
    return np.reshape(rotation, (3, 3))


def _direction(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)
