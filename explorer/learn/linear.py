"""Linear models: z = w·ψ(x), with the bias as w₀ on the constant feature x₀ = 1."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role, Task
from explorer.learn import diagnosis, direct, least_squares
from explorer.learn.blocks import weighted_gram
from explorer.learn.descent import Descent
from explorer.learn.features import Features, feature_count
from explorer.learn.losses import SQUARE
from explorer.learn.model import Move, Outcome, Record, State, Status
from explorer.learn.optimizers import backtrack
from explorer.learn.recipe import BIAS, DEGREE, ONE_SHOT, START, is_iterative
from explorer.learn.settings import Settings
from explorer.learn.wrong_guess import wrong_guess


def weight_count(settings: Settings) -> int:
    """How many weights one score has."""
    return feature_count(settings.data.dimensions, settings[DEGREE]) + settings[BIAS]


class Linear(Descent):
    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        count, width = self.design.shape
        self.outputs = len(self.classes) if self.one_score_per_class else 1
        self.is_bias = np.tile((np.arange(width) == 0) * float(self.features.bias), self.outputs)
        self.point_work = len(self.is_bias) + 10 * self.outputs
        self.step_work = self.batch_size * self.point_work
        if self.method in ("newton", *ONE_SHOT):
            self.step_work = (count + len(self.is_bias)) * self.point_work * len(self.is_bias)
        if self.method in ONE_SHOT:
            self.step_limit = 1

    def forward(self, weights: Floats, design: Floats) -> Floats:
        return design @ weights

    def backward(self, weights: Floats, design: Floats, t: Floats) -> tuple[Floats, Floats, Floats]:
        z = self.forward(weights, design)
        slopes = self.loss.slope(z, t)
        return z, slopes, (slopes.T @ design).ravel() / len(design)

    def hessian(self, z: Floats, design: Floats) -> Floats:
        return weighted_gram(design, self.loss.curvature(z)) / len(z)

    def first_weights(self) -> Floats:
        if self.settings[START] == "zero" or not is_iterative(self.settings):
            return np.zeros_like(self.is_bias)
        rng = np.random.default_rng(self.seed)
        spread = self.target_size if self.task is Task.REGRESS else None
        targets = self.targets.reshape(len(self.design), -1).T
        return np.ravel(
            [wrong_guess(self.design, self.features.bias, t, spread, rng) for t in targets]
        )

    def step(self, state: State, number: int) -> State | None:
        if self.method == "direct":
            return State(self.solution[0], move=Move(state.weights))
        if self.method == "newton":
            return self._newton_step(state.weights)
        return super().step(state, number)

    def _newton_step(self, weights: Floats) -> State | None:
        """w ← w − α H⁻¹g"""
        z, slopes, gradient = self.backward(weights, self.design, self.targets)
        hessian = self.hessian(z, self.design) + np.diag(self.penalty.l2 * self.penalty.covers)
        direction = self.newton_direction(z, gradient + self.penalty.decay(weights), hessian)
        found = backtrack(self.objective, weights, direction)
        if found is None:
            return None
        return State(found[0], move=Move(weights, None, z, slopes, gradient, found[1], (), hessian))

    def newton_direction(self, z: Floats, gradient: Floats, hessian: Floats) -> Floats:
        """H⁻¹g is the same in any basis, and most exact in the one where the bowl is round."""
        basis = np.kron(np.eye(self.outputs), self.bowl.whitening)
        if self.bowl.narrowness < 30:
            round_hessian = basis.T @ hessian @ basis
        else:  # forming H has rounded the long direction away, so start again from the points
            ridge = (basis.T * self.penalty.l2 * self.penalty.covers) @ basis
            round_hessian = self.hessian(z, self.design @ self.bowl.whitening) + ridge
        # Least squares, since softmax makes H singular.
        result: Floats = basis @ np.linalg.lstsq(round_hessian, gradient @ basis, rcond=1e-13)[0]
        return result

    def objective(self, weights: Floats) -> float:
        return self.cost(State(weights), Role.TRAIN) + self.penalty_paid(State(weights))

    @cached_property
    def _exact(self) -> direct.Solution:
        ridge = self.penalty.l2 * self.penalty.covers
        return direct.solve(self.features, self.x, self.design, self.targets, ridge)

    @cached_property
    def solution(self) -> tuple[Floats, bool]:
        """The weights with the least square loss plus L2 penalty, and whether they are unique."""
        features, weights, _ = self._exact
        if features is not self.features:
            weights = self.features.weights(features.coefficients(weights))
        return weights, self._exact.unique

    def unpenalized_fit(self) -> Floats:
        """The least-squares prediction for each training point."""
        fit = direct.solve(self.features, self.x, self.design, self.targets, 0 * self.is_bias)
        return fit.features.design(self.x) @ fit.weights

    def best_form(self, state: State) -> tuple[Features, Floats]:
        """The features and weights that give this state's scores most accurately."""
        if self.method == "direct" and state.weights is self.solution[0]:
            return self._exact.features, self._exact.weights
        return self.features, state.weights

    def scores(self, state: State, x: Floats) -> Floats:
        features, weights = self.best_form(state)
        return self.forward(weights, features.design(x))

    def role_scores(self, state: State, role: Role) -> Floats:
        if self.best_form(state)[0] is not self.features:
            return self.scores(state, self.data.inputs(role))
        return super().role_scores(state, role)

    def coefficients(self, state: State, about: Floats | None = None) -> Floats:
        """In the data's units: a row per score, and a column per monomial, the constant first."""
        features, weights = self.best_form(state)
        return np.array(
            [features.coefficients(w, about) for w in weights.reshape(self.outputs, -1)]
        )

    def bent(self, weights: Floats, x: Floats, score: float) -> Floats:
        """Weights that give x this score, while changing the training points' scores least."""
        psi = self.features.design(x)[0]
        along = self.bowl.whitening @ (psi @ self.bowl.whitening)
        result: Floats = weights + along * (score - psi @ weights) / (psi @ along or np.inf)
        return result

    def optimum(self) -> Floats | None:
        """The exact minimum of the objective, where there is one that can be found."""
        if self.penalty.l1:
            return self._lasso_optimum() if self.loss is SQUARE else None
        if self.loss is SQUARE:
            return self.solution[0]
        if not self.loss.curves_upward or self.grows_for_ever:
            return None
        state = State(np.zeros_like(self.is_bias))
        for _ in range(100):
            if self.has_vanished(self.full_gradient(state.weights)):
                return state.weights
            if (after := self._newton_step(state.weights)) is None:
                break
            state = after
        return None

    def _lasso_optimum(self) -> Floats | None:
        curvature = self.bowl.root.T @ self.bowl.root
        pull = self.design.T @ self.targets / len(self.design)
        weights = least_squares.lasso(curvature, pull, self.penalty.l1 * self.penalty.covers)
        return weights if self.has_vanished(self.full_gradient(weights)) else None

    def stable_rate(self) -> float:
        sharpest = self.loss.sharpest * self.inputs.batch_curvature(self.batch_size)
        typical = self.loss.sharpest * float(np.mean(self.inputs.column_sizes**2))
        # 1/L is safe, but lands in one step where the bowl is round. The second bound slows that.
        return 1 / (max(sharpest, 5 * typical) + self.penalty.l2 or 1.0)

    def adam_rate(self) -> float:
        return 0.05 * self.target_size / (float(self.inputs.column_sizes.max()) or 1.0)

    @cached_property
    def stability_limit(self) -> float | None:
        if self.loss is not SQUARE or self.method not in ("gd", "sgd") or self.batches:
            return None
        return 2 / self.bowl.sharpest if self.bowl.sharpest else None

    @property
    def convex(self) -> bool:
        return self.loss.convex

    @property
    def can_diverge(self) -> bool:
        if self.loss is SQUARE:
            return super().can_diverge
        # The other losses have bounded slopes, so only weight decay can make the weights explode.
        return self.rate * self.penalty.l2 > self.optimizer.stable_below

    @cached_property
    def grows_for_ever(self) -> bool:
        return False

    def has_vanished(self, gradient: Floats) -> bool:
        rows = gradient.reshape(self.outputs, -1)
        is_plain = self.bowl.slopes_along_a_feature(rows, self.loosest_tolerance)
        return not is_plain and self.bowl.is_level(rows, self.tolerance)

    @cached_property
    def _has_merged_features(self) -> bool:
        """Whether rounding hides directions, as it does among the high powers of a year."""
        if self.bowl.factors.full_rank or self.penalty.l1:
            return False
        return direct.true_rank(self.features, self.x) > len(self.bowl.factors.singular)

    @property
    def _is_solved_roughly(self) -> bool:
        exact = self._exact
        return not exact.unique and exact.features is self.features and self._has_merged_features

    def should_stop(self, records: Sequence[Record]) -> Status | None:
        if self.method in ONE_SHOT:
            return Status.SOLVED if records[-1].step else None
        return super().should_stop(records)

    def conclude(self, status: Status, records: Sequence[Record]) -> Outcome:
        if self.method == "direct" and self._is_solved_roughly:
            return Outcome(Status.STALLED, [f"Solved only roughly: {diagnosis.MERGED}"])
        if self.method == "direct":
            return Outcome(status, ["Solved directly by least squares."])
        if status is not Status.CONVERGED:
            return super().conclude(status, records)
        last = records[-1]
        if self._has_merged_features:
            return Outcome(Status.STALLED, [diagnosis.stalled(last, diagnosis.MERGED)])
        if not self.has_vanished(self.full_gradient(last.state.weights)):
            return Outcome(Status.STALLED, [diagnosis.stalled(last, diagnosis.NO_WAY_DOWN)])
        if self.grows_for_ever:
            return Outcome(status, [diagnosis.all_but_vanished(last)])
        return super().conclude(status, records)

    def remarks(self) -> list[str]:
        if self.grows_for_ever:
            return [diagnosis.GROWS_FOR_EVER]
        if self.loss is not SQUARE or self.method == "lp" or self.penalty.l1:
            return []
        if self._exact.unique or self._is_solved_roughly:
            return []
        return [direct.why_not_unique(self._exact, len(self.train), self.method == "direct")]

    def results(self, state: State) -> dict[str, Any]:
        table = self.coefficients(state)
        table = table if self.one_score_per_class else table[0]
        return {"weights": table[..., 1:].tolist(), "bias": table[..., 0].tolist()}
