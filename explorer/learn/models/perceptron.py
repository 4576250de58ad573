"""The perceptron: go through the points, and add each one that is wrong to the weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.data.arrays import Floats
from explorer.learn import recipe
from explorer.learn.model import Move, Outcome, Record, State, Status
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.learn.settings import Settings
from explorer.learn.words import counted

LOOK_AHEAD = 256  # points whose margins are worked out at once


class Perceptron(LinearClassifier):
    """Its memory is the place in the seeded order where the search for a mistake carries on."""

    name = "perceptron"
    title = "Perceptron"
    cost_name = "error rate"
    declared = (
        recipe.STANDARDIZE,
        recipe.DEGREE,
        recipe.BIAS,
        replace(recipe.loss_setting(["zero-one"]), help="The perceptron only counts mistakes."),
        recipe.START,
        recipe.STEPS,
    )

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.order = np.random.default_rng(seed).permutation(len(self.train))
        self._queue = np.ascontiguousarray(self.signed[self.order])
        self.step_work = min(len(self.order), LOOK_AHEAD) * self.point_work

    @property
    def examples_per_step(self) -> int:
        return 1  # those that are passed over teach nothing

    def start(self) -> State:
        return State(self.first_weights(), (np.zeros(1),))

    def adopt(self, state: State) -> State | None:
        if state.weights.shape != self.is_bias.shape:
            return None
        has_place = [part.shape for part in state.memory] == [(1,)]
        has_place = has_place and bool(np.isfinite(state.memory[0][0]))
        return State(state.weights, state.memory if has_place else (np.zeros(1),))

    def step(self, state: State, number: int) -> State | None:
        weights = state.weights
        place = self._next_mistake(weights, int(state.memory[0][0]) % len(self.order))
        if place is None:
            return None
        rows = self.order[place : place + 1]
        signed_point = self._queue[place]
        move = Move(weights, rows, self.design[rows] @ weights, -self.signs[rows], -signed_point)
        return State(weights + signed_point, (np.array([place + 1.0]),), move)

    def _next_mistake(self, weights: Floats, place: int) -> int | None:
        """The first point from `place` on, wrapping round, whose margin is 0 or less."""
        for begin, end in ((place, len(self.order)), (0, place)):
            for first in range(begin, end, LOOK_AHEAD):
                wrong = self._queue[first : min(first + LOOK_AHEAD, end)] @ weights <= 0
                if wrong.any():
                    return first + int(wrong.argmax())
        return None

    def should_stop(self, records: Sequence[Record]) -> Status | None:
        done = self._next_mistake(records[-1].state.weights, 0) is None
        return Status.CONVERGED if done else None

    def conclude(self, status: Status, records: Sequence[Record]) -> Outcome:
        updates = counted(records[-1].step, "update")
        if status is Status.CONVERGED:
            return Outcome(status, [f"Converged after {updates}: every margin is positive."])
        if self.separable:
            hope = "The classes are separable, so more steps would get there."
            return Outcome(status, [f"Stopped at the limit of {updates}.", hope])
        why = "no weights separate these classes, so the perceptron never settles."
        return Outcome(Status.INFEASIBLE, [f"Stopped at the limit of {updates}: {why}"])

    def trend(self, state: State, records: Sequence[Record]) -> str:
        return "Each update adds one wrong point, times its sign, to the weights."
