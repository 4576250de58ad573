"""Where each data point appears in a view, so that hovering in one view lights it in all."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.engine import sphere
from explorer.engine.half_planes import segments_in
from explorer.engine.shapes import Dots, Lines, Shape, class_ink, sample
from explorer.engine.viewport import Viewport

NO_ROWS: Ints = np.zeros(0, np.intp)
MOST_LIT_SPOTS, MOST_LIT_LINES = 1500, 40


class Links(Protocol):
    def pick(self, xy: Floats, viewport: Viewport) -> Ints:
        """The dataset's rows that are drawn under this place."""

    def light(self, rows: Ints, viewport: Viewport) -> list[Shape]: ...


def _among(held: Ints, rows: Ints, most: int) -> Ints:
    """Where these rows are among those held, or a sample of those places."""
    found = np.flatnonzero(np.isin(held, rows))
    return found[sample(len(found), most)]


@dataclass(frozen=True)
class Spots:
    """A point is a place."""

    rows: Ints
    xy: Floats
    size: float = 22.0
    reach: float = 9.0

    def pick(self, xy: Floats, viewport: Viewport) -> Ints:
        distances = viewport.pixels_between(self.xy, xy)
        nearest = distances.min(initial=np.inf)
        return self.rows[distances == nearest] if nearest <= self.reach else NO_ROWS

    def light(self, rows: Ints, viewport: Viewport) -> list[Shape]:
        xy = np.unique(self.xy[_among(self.rows, rows, MOST_LIT_SPOTS)], axis=0)
        return [Dots(xy, self.size, "ring", ink="accent", name="lit")]


@dataclass(frozen=True)
class Walls:
    """A point is the line a·u + b·v + c = 0, on which its margin is 0."""

    rows: Ints
    labels: Ints
    lines: Floats

    def pick(self, xy: Floats, viewport: Viewport) -> Ints:
        steepness = np.hypot(*(self.lines[:, :2] * viewport.pixel).T)
        return _nearest(self.rows, self.lines @ np.append(xy, 1), steepness)

    def light(self, rows: Ints, viewport: Viewport) -> list[Shape]:
        lit = _among(self.rows, rows, MOST_LIT_LINES)
        paths = (segments_in(self.lines[[i]], viewport.box)[0] for i in lit)
        return _lit_lines(paths, self.labels[lit], 2.5)


@dataclass(frozen=True)
class GreatCircles:
    """A point is the circle of the globe on which its margin is 0."""

    rows: Ints
    labels: Ints
    signed: Floats
    rotation: Floats

    def pick(self, xy: Floats, viewport: Viewport) -> Ints:
        if xy @ xy > 1:
            return NO_ROWS
        margins = self.signed @ sphere.direction_at(xy, self.rotation)
        return _nearest(self.rows, margins, np.linalg.norm(self.signed, axis=1) * viewport.pixel[0])

    def light(self, rows: Ints, viewport: Viewport) -> list[Shape]:
        lit = _among(self.rows, rows, MOST_LIT_LINES)
        paths = ([sphere.great_circle(self.signed[i], self.rotation)] for i in lit)
        return _lit_lines(paths, self.labels[lit], 2.2)


def _lit_lines(paths: Iterable[list[Floats] | Floats], labels: Ints, width: float) -> list[Shape]:
    pairs = zip(paths, labels, strict=True)
    return [Lines(path, width, ink=class_ink(label), name="lit") for path, label in pairs]


def _nearest(rows: Ints, margins: Floats, margin_per_pixel: Floats) -> Ints:
    """The row whose margin is 0 nearest to here, if that is within four pixels."""
    near = np.flatnonzero(np.abs(margins) < 4 * margin_per_pixel)
    return rows[near[np.argsort(np.abs(margins[near]) / margin_per_pixel[near])[:1]]]
