"""One scene's training, which can be advanced in slices of time and replayed to any step."""

import math
from threading import Lock
from time import perf_counter
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Role
from explorer.engine.history import History
from explorer.learn.linear import weight_count
from explorer.learn.model import Model, NoResult, Outcome, Record, State, Status
from explorer.scene.scene import Scene

END = 10**10  # a goal beyond every step limit
HEAVY_WORK = 3e6  # multiplications: about what fits between two frames
LOOK_AHEAD_STEPS, LOOK_AHEAD_WORK = 10_000, 2e9


class Position(NamedTuple):
    step: int
    state: State


class Run:
    model: Model  # set by the first advance, unless there is a `problem`

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.built = False
        self.problem: NoResult | None = None
        self.status: Status | None = None  # None until the run has stopped
        self.history = History(0, 0)
        self.head = Position(0, State())  # the furthest step worked out
        self._cursor = self.head  # the last step replayed
        self._lock = Lock()  # an abandoned call may still be advancing this run

    @property
    def heavy(self) -> bool:
        """Whether the next piece of work may be too long to do between two frames."""
        if self.built:
            return not self.problem and max(self.model.step_work, self.pass_work) > HEAVY_WORK
        width = weight_count(self.scene.settings)
        return self.scene.kind.slow or len(self.scene.data) * width * (width + 30) > HEAVY_WORK

    @property
    def pass_work(self) -> float:
        return len(self.scene.data) * self.model.point_work

    @property
    def horizon(self) -> int:
        """How far the run is worked out ahead of the viewer, to size the timeline and the views."""
        affordable = int(LOOK_AHEAD_WORK / self.model.step_work)
        return self.history.first_step + max(1, min(LOOK_AHEAD_STEPS, affordable))

    @property
    def milestone(self) -> int | None:
        """A step that stands for where the run is going. It changes rarely; None until known."""
        if self.status:
            return self.head.step
        laps = self.head.step // self.horizon if self.built else 0
        return self.horizon << (laps.bit_length() - 1) if laps else None

    def step_for(self, step: int) -> int:
        """Where this run stands when the timeline is at that step."""
        return step if self.scene.has_timeline else END

    def knows(self, step: int) -> bool:
        return self.built and (self.status is not None or step <= self.head.step)

    def extend(self, goal: int, deadline: float = math.inf) -> None:
        """Trains until `goal`, the deadline or the end. The result never depends on the slices."""
        with self._lock, np.errstate(all="ignore"):
            if not self.built:
                self._build()
            while not self.knows(goal):
                self._train(min(goal, self.history.next_due(self.head.step)), deadline)
                if perf_counter() > deadline:
                    return

    def position(self, step: int, deadline: float = math.inf) -> Position | None:
        """Replays to a known step. None if time runs out; the next call then carries on."""
        if step >= (head := self.head).step:
            return head
        with self._lock, np.errstate(all="ignore"):
            step = max(step, self.history.first_step)
            # From a record before the step, so that the step itself is taken and can be shown.
            record = self.history.records[max(0, self.history.count_until(step - 1) - 1)]
            if not record.step <= self._cursor.step <= step:
                self._cursor = Position(record.step, record.state)
            while self._cursor.step < step:
                number = self._cursor.step + 1
                state = self.model.step(self._cursor.state, number)
                assert state is not None
                self._cursor = Position(number, state)
                if number < step and perf_counter() > deadline:
                    return None
            return self._cursor

    def outcome(self) -> Outcome:
        assert self.status is not None
        if self.problem:
            return Outcome(self.status, [str(self.problem)])
        return self.model.conclude(self.status, self.history.records)

    def _build(self) -> None:
        try:
            self.model = self.scene.kind(self.scene.settings, self.scene.seed)
            self.head = self._cursor = self._first_position()
            self.history = History(self.head.step, self._history_bits())
            self._record()
        except NoResult as problem:
            self.head = Position(0, State())
            self.problem, self.status = problem.with_traceback(None), Status.NO_RESULT
        self.built = True

    def _first_position(self) -> Position:
        resume, start = self.scene.resume, self.scene.start
        if resume and (state := self.model.adopt(resume.state)):
            return Position(resume.step, state)
        by_hand = self.model.adopt(State(np.array(start))) if start else None
        return Position(0, by_hand or self.model.start())

    def _history_bits(self) -> int:
        """Fewer records where each is large, or takes much longer than a step."""
        size = len(self.head.state.weights)
        costly = self.pass_work > 20 * self.model.step_work + 1e5
        return 5 if size > 3000 else 7 if costly or size > 200 else 10

    def _train(self, goal: int, deadline: float) -> None:
        (number, state), take_step = self.head, self.model.step
        due = min(self.history.next_due(number), self.model.step_limit)
        stop = None
        while number < min(goal, due):
            after = take_step(state, number + 1)
            if after is None or not math.isfinite(after.weights @ after.weights):
                stop = Status.CONVERGED if after is None else Status.DIVERGED
                break
            number, state = number + 1, after
            if perf_counter() > deadline:
                break
        self.head = Position(number, state)
        if number > self.history.records[-1].step and (stop or number == due):
            self._record()
        self.status = stop or self.status

    def _record(self) -> None:
        (number, state), model, records = self.head, self.model, self.history.records
        costs = model.cost(state, Role.TRAIN), model.penalty_paid(state)
        if records and not math.isfinite(sum(costs)):
            # The last finite step is the one to keep.
            self.head, self.status = Position(records[-1].step, records[-1].state), Status.DIVERGED
            return
        bare = State(state.weights, state.memory)
        self.history.add(Record(number, bare, *costs, model.cost(state, Role.VALIDATION)))
        at_limit = Status.STEP_LIMIT if number >= model.step_limit else None
        self.status = model.should_stop(records) or at_limit
