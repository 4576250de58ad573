"""What every model is: a problem bound to one dataset, and a pure step from state to state."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, StrEnum, auto
from typing import Any, ClassVar, NamedTuple

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Role, Task
from explorer.data.errors import InputError
from explorer.learn.settings import Setting, Settings

ONE_CLASS = "The training points are all of one class. Pick another, and add some."


class NoResult(Exception):
    """There is nothing to learn yet. The message says what to do next."""


class TooLarge(NoResult, InputError):
    """The problem is past a stated limit."""


class Status(StrEnum):
    SOLVED = "solved"
    CONVERGED = "converged"
    STEP_LIMIT = "step-limit"
    DIVERGED = "diverged"
    STALLED = "stalled"
    INFEASIBLE = "infeasible"
    NO_RESULT = "no-result"


class Trait(Enum):
    """What a model can show. The window offers its views by these, never by a model's name."""

    STEPS = auto()  # a run with a timeline
    WEIGHTS = auto()  # one weight per feature, or per feature and class
    LINE = auto()  # a single linear score, so a cost surface and a line to drag
    MARGINS = auto()  # two classes on either side of that score
    NEIGHBOURS = auto()
    LAYERS = auto()
    COMPONENTS = auto()
    CLUSTERS = auto()  # it groups the points
    CENTRES = auto()
    DISTANCES = auto()  # so the picture needs equal scales


class Move(NamedTuple):
    """How a step was worked out, kept so that it can be drawn and checked."""

    before: Floats
    rows: Ints | None = None  # the batch, counted among the training points; None for all
    scores: Floats | None = None  # z for each point of the batch
    slopes: Floats | None = None  # ∂loss/∂z for each
    gradient: Floats | None = None  # of the batch's cost, without the penalty
    rate: Floats | float = 1.0
    memory: tuple[Floats, ...] = ()  # the optimizer's, before the step
    hessian: Floats | None = None  # Newton's, with the penalty


class State(NamedTuple):
    weights: Floats = np.zeros(0)
    memory: tuple[Floats, ...] = ()  # whatever else the next step needs
    move: Move | None = None  # the step that led here


class Record(NamedTuple):
    """A step that the run remembers."""

    step: int
    state: State
    cost: float
    penalty: float
    validation_cost: float  # NaN without validation points

    @property
    def objective(self) -> float:
        return self.cost + self.penalty


class Shade(NamedTuple):
    """How to colour some places of the plane."""

    labels: Ints
    certainty: Floats | None  # from 0 on a boundary to 1; None where the model has no such notion
    leads: Sequence[Floats]  # fields whose zero contours are the boundaries


class Outcome(NamedTuple):
    status: Status
    sentences: list[str]


class Model:
    name: ClassVar[str]
    title: ClassVar[str]
    task: ClassVar[Task]
    declared: ClassVar[tuple[Setting[Any], ...]] = ()
    traits: ClassVar[frozenset[Trait]] = frozenset()
    slow: ClassVar[bool] = False  # its calls may block, however few the points
    available: ClassVar[bool] = True  # what it needs is installed
    cost_name: ClassVar[str] = "cost J"

    step_limit = 0
    point_work = 1.0  # about how many multiplications one prediction takes
    step_work = 1.0  # and one step

    def __init__(self, settings: Settings, seed: int) -> None:
        self.settings, self.seed, self.data = settings, seed, settings.data
        self.train = self.data.rows(Role.TRAIN)
        self.x = self.data.inputs(Role.TRAIN)
        if not len(self.data):
            raise NoResult("Click in the plot to add points.")
        if not len(self.train):
            raise NoResult("No point is for training. Add one, or change the split.")

    @property
    def examples_per_step(self) -> int:
        return len(self.train)

    def predict(self, state: State, x: Floats) -> Any:
        """Class indices, numbers or reconstructed points, as the task has it."""
        raise NotImplementedError

    def predict_role(self, state: State, role: Role) -> Any:
        return self.predict(state, self.data.inputs(role))

    def clusters(self, state: State) -> Ints:
        """Each point's cluster, or −1 where it has none."""
        return np.full(len(self.data), -1)

    def singled_out(self) -> tuple[Ints, str] | None:
        """Points that deserve a ring, and what they are. This may take long."""
        return None

    def shade(self, state: State, x: Floats) -> Shade | None:
        labels = self.predict(state, x)
        return Shade(labels, None, [(labels == label) - 0.5 for label in np.unique(labels)[1:]])

    def start(self) -> State:
        return State()

    def adopt(self, state: State) -> State | None:
        """Weights that were set by hand or carried over from an edit; None if they don't fit."""
        return None

    def step(self, state: State, number: int) -> State | None:
        """The state after step `number`, counted from 1, or None when nothing is left to do."""
        return None

    def cost(self, state: State, role: Role) -> float:
        """NaN where the model has no cost, or the role no points."""
        return float("nan")

    def penalty_paid(self, state: State) -> float:
        return 0.0

    def should_stop(self, records: Sequence[Record]) -> Status | None:
        """Looks at the newest record."""
        return None if Trait.STEPS in self.traits else Status.SOLVED

    def conclude(self, status: Status, records: Sequence[Record]) -> Outcome:
        """Why the run stopped, in words. This may take long."""
        return Outcome(status, [])

    def remarks(self) -> list[str]:
        """What the user should know about this problem at any step. This may take long."""
        return []

    def trend(self, state: State, records: Sequence[Record]) -> str:
        """What a run that has not stopped is doing."""
        return ""

    def results(self, state: State) -> dict[str, Any]:
        """What was learned, for `fit` to print."""
        return {}


def shade_by_scores(classes: Ints, scores: Floats, certainty: Floats | None) -> Shade:
    """The highest score wins, so a class's boundary is where its lead over the rest is 0."""
    scores = np.ascontiguousarray(scores.T)
    leads = [
        scores[index] - np.delete(scores, index, axis=0).max(axis=0)
        for index in range(1, len(scores))
    ]
    return Shade(classes[scores.argmax(axis=0)], certainty, leads)
