"""Two classes on either side of w·ψ(x) = 0. With cross-entropy, this is logistic regression."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Task
from explorer.learn import recipe, separation
from explorer.learn.linear import Linear
from explorer.learn.losses import CROSS_ENTROPY, LOSSES, SQUARE, ZERO_ONE
from explorer.learn.model import Move, NoResult, Outcome, Record, State, Status, Trait
from explorer.learn.settings import Choice, Group, Setting, Settings
from explorer.learn.words import counted

TARGETS = Choice(
    key="targets",
    label="Targets",
    group=Group.LOSS,
    help="What the square loss fits: −1 and 1 with the boundary at 0, or 0 and 1 with it at ½.",
    options={"signs": "−1 and 1", "zero-one": "0 and 1"},
    default="signs",
    applies=lambda settings: settings[recipe.LOSS] == "square",
    restarts=True,
)


class LinearClassifier(Linear):
    name = "linear-classifier"
    title = "Linear classifier"
    task = Task.CLASSIFY
    traits = frozenset({Trait.STEPS, Trait.WEIGHTS, Trait.LINE, Trait.MARGINS})
    declared: ClassVar[tuple[Setting[Any], ...]] = (
        recipe.STANDARDIZE,
        recipe.DEGREE,
        recipe.BIAS,
        recipe.loss_setting(list(LOSSES)),
        TARGETS,
        recipe.L2,
        recipe.L1,
        recipe.PENALIZE_BIAS,
        recipe.optimizer_setting(list(recipe.OPTIMIZER_TITLES)),
        recipe.LEARNING_RATE,
        recipe.BATCH_SIZE,
        recipe.START,
        recipe.STEPS,
    )

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        if len(self.classes) > 2:
            raise NoResult(
                f"This model separates two classes, and there are {len(self.classes)}. "
                "Choose softmax regression, k-NN or the network."
            )
        self.loss = LOSSES[settings[recipe.LOSS]]
        if self.loss is SQUARE and settings[TARGETS] == "zero-one" and self.method != "lp":
            self.boundary = 0.5
        if self.method == "lp":
            self.step_work = np.inf  # the solver cannot be interrupted
        self.signs = np.where(self.data.labels[self.train] == self.classes[1], 1.0, -1.0)

    def encode(self, rows: Ints) -> Floats:
        t = super().encode(rows)
        return 2 * t - 1 if self.loss is SQUARE and not self.boundary else t

    @cached_property
    def signed(self) -> Floats:
        """Each training point's s·ψ(x). Its product with the weights is that point's margin."""
        return self.design * self.signs[:, None]

    @cached_property
    def separation(self) -> separation.Separation:
        return separation.separate(self.signed)

    @cached_property
    def separable(self) -> bool:
        if self._free_cross_entropy and not self.grows_for_ever:
            return False
        return separation.is_separable(self.signed)

    @property
    def _free_cross_entropy(self) -> bool:
        return self.loss is CROSS_ENTROPY and not self.penalty.active and self.method != "lp"

    @cached_property
    def grows_for_ever(self) -> bool:
        return self._free_cross_entropy and separation.grows_for_ever(self.signed)

    def step(self, state: State, number: int) -> State | None:
        if self.method != "lp":
            return super().step(state, number)
        weights = self.separation.weights
        return None if weights is None else State(weights, move=Move(state.weights))

    def singled_out(self) -> tuple[Ints, str] | None:
        if self.method != "lp" or self.separation.weights is not None:
            return None
        return self.train[self.separation.conflict], "in conflict"

    def certainty(self, z: Floats) -> Floats | None:
        if self.loss is ZERO_ONE or self.method == "lp":
            return None
        if self.loss.gives_probability:
            return super().certainty(z)
        return np.minimum(np.abs(z - self.boundary) / (1 - self.boundary), 1)

    def conclude(self, status: Status, records: Sequence[Record]) -> Outcome:
        if self.method == "lp" and self.separation.weights is None:
            conflict = counted(len(self.separation.conflict), "point")
            sentence = f"Infeasible: no weights separate the classes. A conflict needs {conflict}."
            return Outcome(Status.INFEASIBLE, [sentence])
        if self.method == "lp":
            return Outcome(status, ["Solved: the linear program found weights that separate."])
        if self.loss is ZERO_ONE and status is Status.CONVERGED:
            sentence = "Stalled: the zero-one loss is flat, so its gradient is 0 and cannot guide."
            return Outcome(Status.STALLED, [sentence])
        return super().conclude(status, records)

    def results(self, state: State) -> dict[str, Any]:
        # Weights that separate are proof enough, and save the linear program.
        margins, rounding = self.signed @ state.weights, 1e-9 * np.abs(state.weights)
        proven = bool((margins > 0).all() and (margins > np.abs(self.signed) @ rounding).all())
        return {**super().results(state), "separable": proven or self.separable}
