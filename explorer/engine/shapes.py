"""What a view can draw. Places are in the plot's units and sizes in pixels.

An ink is a colour's purpose ("ink", "muted", "class3", "feasible"); the theme gives its colour.
A shape's name says what it stands for, so that it can be found again.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.arrays import Floats, Ints
from explorer.engine.viewport import Box

if TYPE_CHECKING:
    from explorer.engine.links import Links

XY = tuple[float, float]
LEVELS = 256  # in each ramp of a palette; a raster's code is ramp × LEVELS + level
CLEAR = LEVELS * 10  # the code that every palette leaves unpainted


@dataclass(frozen=True, eq=False)
class Shape:
    _: KW_ONLY
    ink: str = "ink"
    opacity: float = 1.0
    name: str = ""


@dataclass(frozen=True, eq=False)
class Lines(Shape):
    paths: Sequence[Floats] | Floats  # an (n, 2, 2) array is n separate segments
    width: float = 1.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Areas(Shape):
    polygons: Sequence[Floats] | Floats


@dataclass(frozen=True, eq=False)
class Dots(Shape):
    xy: Floats
    size: float = 6.0
    style: str = "solid"  # or "ring", "knob" (a ring filled with the background), "cross"


@dataclass(frozen=True, eq=False)
class Markers(Shape):
    """Data points: each class has its colour and shape, and each role its fill."""

    xy: Floats
    labels: Ints  # −1 is grey
    roles: Ints
    size: float = 12.0


@dataclass(frozen=True, eq=False)
class Arrow(Shape):
    tail: XY | Floats
    head: XY | Floats
    width: float = 2.0


@dataclass(frozen=True, eq=False)
class Text(Shape):
    xy: XY | Floats
    text: str
    anchor: XY = (0.5, 0.5)  # the part of the text's box at xy: (0, 0) is its top left
    offset: XY = (0, 0)
    bold: bool = False
    boxed: bool = False  # on a plate of its own, kept inside the view
    room: float = 400  # pixels, past which a line is cut short


@dataclass(frozen=True, eq=False)
class Raster(Shape):
    codes: NDArray[np.integer[Any]]  # bottom row first
    box: Box
    palette: str  # "classes", "depth", "signed" or "grey"
    smooth: bool = False


class Phrase(NamedTuple):
    text: str
    ink: str = "muted"
    bold: bool = False
    gesture: bool = False  # it invites one, so a figure on paper leaves it out


Ticks = Sequence[tuple[float, str]]


class Chart(NamedTuple):
    """The axes that a drawing wants."""

    box: Box
    across: str = ""
    up: str = ""
    ratio: float = 0.0  # x units as long on screen as one y unit; 0 leaves it free
    across_ticks: Ticks | None = None
    up_ticks: Ticks | None = None


@dataclass(frozen=True, eq=False)
class Drawing:
    shapes: Sequence[Shape] = ()
    caption: Sequence[Phrase] = ()
    chart: Chart | None = None
    links: Links | None = None  # where the data's points appear in it
    grips: Floats | None = None  # places that can be taken hold of
    payload: Any = None  # for its view, such as what a drag needs; its picture says what it is

    def named(self, name: str) -> list[Any]:
        return [shape for shape in self.shapes if shape.name == name]


def class_ink(label: int) -> str:
    return f"class{label % 10}"


def keyed(glyph: str, ink: str, text: str) -> list[Phrase]:
    """A legend entry."""
    return [Phrase(glyph + "\N{NO-BREAK SPACE}", ink, bold=True), Phrase(text + "   ")]


def invite(text: str) -> Phrase:
    return Phrase(text + "  ", gesture=True)


def shortened(name: str, letters: int) -> str:
    return name if len(name) <= letters else name[: letters - 1] + "…"


def curve(x: Floats, y: Floats) -> list[Floats]:
    return [np.column_stack([x, y])]


def segments(starts: Floats, ends: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(starts, ends), axis=1)


def dot(x: float, y: float) -> Floats:
    return np.array([[x, y]], dtype=float)


def rectangles(left: Any, right: Any, bottom: Any, top: Any) -> Floats:
    left, right, bottom, top = np.broadcast_arrays(*map(np.atleast_1d, (left, right, bottom, top)))
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]], dtype=float)
    return corners.transpose(2, 0, 1)


def closed(polygon: Floats) -> Floats:
    """The path round a polygon, back to its first corner."""
    return np.vstack([polygon, polygon[:1]])


def upright(x: float, box: Box) -> list[Floats]:
    return [np.array([[x, box.bottom], [x, box.top]], dtype=float)]


def level(y: float, box: Box) -> list[Floats]:
    return [np.array([[box.left, y], [box.right, y]], dtype=float)]


def diagonal(box: Box) -> Floats:
    """The bottom left corner and the top right one."""
    return np.array([[box.left, box.bottom], [box.right, box.top]], dtype=float)


def marker_size(count: int) -> float:
    return 13.0 if count <= 60 else 10.0 if count <= 400 else 7.0 if count <= 1500 else 5.0


def evenly(count: int, most: int) -> Ints:
    """Up to `most` of the indices below `count`, evenly spread, the first and last included."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def sample(count: int, most: int) -> Ints:
    """A fixed random choice, since every nth row may all be of one class."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def sample_note(drawn: int, count: int, what: str = "From") -> list[Phrase]:
    return [Phrase(f"{what} a sample of {drawn:,} of {count:,} points.  ")] if drawn < count else []
