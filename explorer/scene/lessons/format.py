"""What a lesson's file may hold. All of it is data: nothing in it is ever evaluated."""

import math
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from explorer.data.dataset import MAX_CLASSES, MAX_MAGNITUDE
from explorer.learn.model import Status
from explorer.scene.file_format import Count, Seed
from explorer.scene.scene import MAX_PINS
from explorer.scene.view import Overlay

MAX_STEPS, MAX_CHOICES = 20, 5

Real = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Line = Annotated[str, Meta(pattern=r"\S", max_length=120)]
Prose = Annotated[str, Meta(max_length=2000)]
Ordinal = Annotated[int, Meta(ge=1)]
Points = Annotated[
    list[Annotated[list[Real], Meta(min_length=1, max_length=2)]], Meta(min_length=1)
]
Edges = tuple[Real, Real, Real, Real]  # left, right, bottom and top
Plain = bool | int | float | str | list[int]
ToolName = Literal["add", "spray", "move", "erase", "relabel", "select", "line", "pan"]
UpperTab = Literal[
    "cost", "slice", "globe", "weights", "network", "neighbours", "images", "angle", "error-by-k"
]
LowerTab = Literal["curve", "margins", "tuning", "confusion", "predicted", "likelihood", "scree"]


class Part(Struct, frozen=True, eq=False, forbid_unknown_fields=True, rename="kebab"):
    """A misspelt key is refused, or the step would quietly do something else."""


class Range(Part, frozen=True):
    min: float = -math.inf
    max: float = math.inf

    def __post_init__(self) -> None:
        if not self.min <= self.max:
            raise ValueError("min must be a number no larger than max")

    def holds(self, value: Any) -> Any:
        """Of a number, or of each in an array. A setting that is automatic is in no range."""
        return value is not None and (self.min <= value) & (value <= self.max)


class Change(Part, frozen=True):
    """Makes a scene from the one before. With `data` or `points`, it starts afresh."""

    data: str | None = None
    features: Annotated[list[str], Meta(min_length=1)] | None = None
    points: Points | None = None
    add: Points | None = None
    labels: list[Line] | None = None  # the class of each of `points`, or of `add`
    classes: Annotated[list[Line], Meta(min_length=2, max_length=MAX_CLASSES)] | None = None
    model: str | None = None
    settings: dict[str, Plain] = {}
    seed: Seed | None = None
    start: list[Real] | None = None
    pins: Annotated[list[dict[str, Plain]], Meta(max_length=MAX_PINS)] | None = None
    step: Count | Literal["end"] | None = None
    play: bool = False
    upper: UpperTab | None = None
    lower: LowerTab | None = None
    on: frozenset[Overlay] = frozenset()
    off: frozenset[Overlay] = frozenset()
    box: Edges | None = None
    weights_box: Edges | None = None
    slice_at: Real | None = None
    pointer: tuple[Real, Real] | None = None
    angle: Annotated[float, Meta(ge=0, le=180)] | None = None


class Region(Part, frozen=True):
    """A part of the plot, and the class that a point there must have."""

    across: Range = Range()
    up: Range = Range()
    label: str | None = None


class Goal(Part, frozen=True):
    """Met when everything that it names holds at once."""

    settings: dict[str, Plain | Range] = {}
    points: Range | None = None
    point_in: Region | None = None
    pins: Range | None = None
    angle: Range | None = None
    on: frozenset[Overlay] = frozenset()
    step: Range | None = None
    training: Range | None = None
    validation: Range | None = None
    cost: Range | None = None
    status: Status | None = None
    separable: bool | None = None
    predicts: str | None = None  # the class under the pointer

    def __post_init__(self) -> None:
        if all(getattr(self, name) in (None, {}, frozenset()) for name in self.__struct_fields__):
            raise ValueError("a goal must name something to reach")


class Step(Part, frozen=True):
    title: Line
    text: Prose
    explain: Prose = ""
    scene: Change = Change()
    tool: ToolName = "move"
    active_class: str | None = None
    choices: Annotated[tuple[Line, ...], Meta(max_length=MAX_CHOICES)] = ()
    answer: Ordinal | None = None
    goal: Goal | None = None
    show: Change | None = None  # what "Show me" does, or what follows an answer

    def __post_init__(self) -> None:
        if self.choices and self.goal:
            raise ValueError("a step has choices or a goal, not both")
        if (self.choices or self.answer) and not 0 < (self.answer or 0) <= len(self.choices):
            raise ValueError("answer must be the number of one of the choices, counted from 1")
        if self.goal and not self.show:
            raise ValueError("a step with a goal needs a `show` that reaches it")


class Cover(Part, frozen=True):
    """The gallery's thumbnail: one view of a step, as that step ends."""

    step: Ordinal = 1
    view: Literal["data", "cost", "slice"] = "data"


class Lesson(Part, frozen=True):
    title: Line
    step: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=MAX_STEPS)]
    summary: Prose = ""
    cover: Cover = Cover()

    def __post_init__(self) -> None:
        if self.cover.step > len(self.step):
            raise ValueError("the cover names a step that the lesson does not have")
