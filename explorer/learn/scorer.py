"""A model whose weights turn features into scores z, which a loss then judges."""

from functools import cached_property
from typing import Any

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Role, Task
from explorer.learn.inputs import shared_inputs
from explorer.learn.losses import Loss, sigmoid, softmax
from explorer.learn.model import ONE_CLASS, Model, NoResult, Shade, State, shade_by_scores
from explorer.learn.recipe import BIAS, DEGREE, STANDARDIZE
from explorer.learn.settings import Settings


class Scorer(Model):
    loss: Loss
    boundary = 0.0  # with two classes, the score from which the later one is predicted
    one_score_per_class = False

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.classes: Ints = np.flatnonzero(self.data.class_counts)
        if self.task is Task.CLASSIFY and np.ptp(self.data.labels[self.train]) == 0:
            raise NoResult(ONE_CLASS)
        self.standardized = settings[STANDARDIZE]
        self.inputs = shared_inputs(self.data, settings[DEGREE], settings[BIAS], self.standardized)
        self.features = self.inputs.features
        self.design = self.inputs.designs[Role.TRAIN]

    def forward(self, weights: Floats, design: Floats) -> Floats:
        """The scores: one per row of the design, or one per row and class."""
        raise NotImplementedError

    def encode(self, rows: Ints) -> Floats:
        """Those points' targets, as the loss wants them."""
        if self.task is Task.REGRESS:
            return self.data.t[rows]
        labels = self.data.labels[rows]
        if self.one_score_per_class:
            return np.equal(labels[:, None], self.classes).astype(float, order="F")
        result: Floats = np.equal(labels, self.classes[1]).astype(float)
        return result

    @cached_property
    def targets_by_role(self) -> list[Floats]:
        return [self.encode(self.data.rows(role)) for role in Role]

    @cached_property
    def targets(self) -> Floats:
        return self.targets_by_role[Role.TRAIN]

    def scores(self, state: State, x: Floats) -> Floats:
        return self.forward(state.weights, self.features.design(x))

    def role_scores(self, state: State, role: Role) -> Floats:
        return self.forward(state.weights, self.inputs.designs[role])

    def decide(self, z: Floats) -> Any:
        if self.task is Task.REGRESS:
            return z
        return self.classes.take(z.argmax(axis=1) if z.ndim == 2 else z >= self.boundary)

    def probabilities(self, z: Floats) -> Floats | None:
        """One column per class that has points."""
        if not self.loss.gives_probability:
            return None
        return softmax(z) if z.ndim == 2 else sigmoid(np.array([-z, z])).T

    def predict(self, state: State, x: Floats) -> Any:
        return self.decide(self.scores(state, x))

    def predict_role(self, state: State, role: Role) -> Any:
        return self.decide(self.role_scores(state, role))

    def cost(self, state: State, role: Role) -> float:
        targets = self.targets_by_role[role]
        if not len(targets):
            return float("nan")
        return float(self.loss.value(self.role_scores(state, role), targets).sum()) / len(targets)

    def shade(self, state: State, x: Floats) -> Shade:
        z = self.scores(state, x)
        if z.ndim == 2:
            chance = 1 / z.shape[1]
            return shade_by_scores(
                self.classes, z, (softmax(z).max(axis=1) - chance) / (1 - chance)
            )
        return Shade(self.decide(z), self.certainty(z), [z - self.boundary])

    def certainty(self, z: Floats) -> Floats | None:
        """|2σ(z) − 1|: how far the probability is from a half."""
        return np.tanh(0.5 * np.abs(z))
