"""Linear models: z = w·ψ(x), with the bias as w₀ on the constant feature x₀ = 1."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role, Task
from explorer.learn import least_squares
from explorer.learn.descent import VANISHED, Descent
from explorer.learn.features import Features, feature_count
from explorer.learn.losses import SQUARE
from explorer.learn.model import Move, Outcome, Record, State, Status
from explorer.learn.optimizers import newton_step
from explorer.learn.recipe import BIAS, DEGREE, ONE_SHOT, START, is_iterative
from explorer.learn.settings import Settings
from explorer.learn.words import counted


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

    def hessian(self, z: Floats) -> Floats:
        return (self.design.T * self.loss.curvature(z)) @ self.design / len(z)

    def first_weights(self) -> Floats:
        if self.settings[START] == "zero" or not is_iterative(self.settings):
            return np.zeros_like(self.is_bias)
        rng = np.random.default_rng(self.seed)
        targets = self.targets.reshape(len(self.design), -1).T
        return np.concatenate([self._wrong_guess(t, rng) for t in targets])

    def _wrong_guess(self, t: Floats, rng: np.random.Generator) -> Floats:
        """Weights that point well away from the targets, so that there is something to watch."""
        bias = int(self.features.bias)
        columns = self.design[:, bias:]
        middle = columns.mean(axis=0) * bias
        spread = np.linalg.norm(columns - middle, axis=0) / np.sqrt(len(t))
        spread[spread <= 1e-12 * np.abs(middle)] = np.inf
        right = _unit((t - t.mean()) @ columns / spread)
        aside = rng.normal(size=len(right))
        aside = _unit(aside - (aside @ right) * right) * (len(right) > 1)
        size = self.target_size if self.task is Task.REGRESS else 2.0
        slopes = size * (0.9 * aside - 0.45 * right) / spread
        level = t.mean() - self.target_size if self.task is Task.REGRESS else rng.uniform(-0.5, 0.5)
        return np.append([level - slopes @ middle] * bias, slopes)

    def step(self, state: State, number: int) -> State | None:
        if self.method == "direct":
            return State(self.solution[0], move=Move(state.weights))
        if self.method == "newton":
            return self._newton_step(state.weights)
        return super().step(state, number)

    def _newton_step(self, weights: Floats) -> State | None:
        z, slopes, gradient = self.backward(weights, self.design, self.targets)
        hessian = self.hessian(z) + np.diag(self.penalty.l2 * self.penalty.covers)
        found = newton_step(
            self.objective, weights, gradient + self.penalty.decay(weights), hessian
        )
        if found is None:
            return None
        return State(found[0], move=Move(weights, None, z, slopes, gradient, found[1]))

    def objective(self, weights: Floats) -> float:
        return self.cost(State(weights), Role.TRAIN) + self.penalty_paid(State(weights))

    @cached_property
    def solution(self) -> tuple[Floats, bool]:
        """The weights with the least square loss plus L2 penalty, and whether they are unique."""
        if self._centred_fit:
            features, weights = self._centred_fit
            return self.features.weights(features.coefficients(weights)), True
        return least_squares.solve(self.design, self.targets, self.penalty.l2 * self.penalty.covers)

    @cached_property
    def _centred_fit(self) -> tuple[Features, Floats] | None:
        """The same curve in powers of (x − mean), which stay distinct even where x is a year."""
        if self.penalty.active or not self.features.bias:
            return None
        features = Features.fit(self.x, self.features.degree, True, standardize=True, centre=True)
        no_ridge = np.zeros_like(self.is_bias)
        weights, unique = least_squares.solve(features.design(self.x), self.targets, no_ridge)
        return (features, weights) if unique else None

    def unpenalized_fit(self) -> Floats:
        """The least-squares prediction for each training point."""
        centre = self.features.bias
        design = Features.fit(self.x, self.features.degree, centre, True, centre).design(self.x)
        return design @ least_squares.solve(design, self.targets, np.zeros_like(self.is_bias))[0]

    def best_form(self, state: State) -> tuple[Features, Floats]:
        """The features and weights that give this state's scores most accurately."""
        if self.method == "direct" and state.weights is self.solution[0] and self._centred_fit:
            return self._centred_fit
        return self.features, state.weights

    def scores(self, state: State, x: Floats) -> Floats:
        features, weights = self.best_form(state)
        return self.forward(weights, features.design(x))

    def role_scores(self, state: State, role: Role) -> Floats:
        if self.method == "direct":
            return self.scores(state, self.data.x.take(self.data.rows(role), axis=0))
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
        along = self._whitening @ (psi @ self._whitening)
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
            state = self._newton_step(state.weights) or state
        return None

    def _lasso_optimum(self) -> Floats | None:
        curvature = self._ridged_triangle.T @ self._ridged_triangle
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
    def _ridged_triangle(self) -> Floats:
        """R such that RᵀR is the Hessian of the square loss plus the L2 penalty."""
        covers = self.penalty.covers[: self.design.shape[1]]
        return np.vstack([self.inputs.triangle, np.diag(np.sqrt(self.penalty.l2 * covers))])

    @cached_property
    def stability_limit(self) -> float | None:
        if self.loss is not SQUARE or self.method not in ("gd", "sgd") or self.batches:
            return None
        largest = float(np.linalg.norm(self._ridged_triangle, 2) ** 2)
        return 2 / largest if largest else None

    @property
    def convex(self) -> bool:
        return self.loss.convex

    @property
    def can_diverge(self) -> bool:
        # The other losses have bounded slopes, so only weight decay can make the weights explode.
        return super().can_diverge and (self.loss is SQUARE or self.rate * self.penalty.l2 > 2)

    @cached_property
    def grows_for_ever(self) -> bool:
        return False

    @cached_property
    def _whitening(self) -> Floats:
        factors = least_squares.factorize(self._ridged_triangle)
        return (factors.directions / factors.lengths / factors.singular[:, None]).T

    def has_vanished(self, gradient: Floats) -> bool:
        """Judged along each feature and in whitened features, so units and origin don't matter."""
        rows, tiny = gradient.reshape(self.outputs, -1), VANISHED * self.target_size
        if (np.abs(rows) > tiny * (self.inputs.column_sizes + np.sqrt(self.penalty.l2))).any():
            return False
        return bool(np.linalg.norm(rows @ self._whitening) <= tiny)

    def should_stop(self, records: Sequence[Record]) -> Status | None:
        if self.method in ONE_SHOT:
            return Status.SOLVED if records[-1].step else None
        return super().should_stop(records)

    def conclude(self, status: Status, records: Sequence[Record]) -> Outcome:
        if self.method == "direct":
            return Outcome(status, ["Solved directly by least squares."])
        if status is Status.CONVERGED and self.grows_for_ever:
            steps = counted(records[-1].step, "step")
            return Outcome(status, [f"Stopped after {steps}: the gradient has all but vanished."])
        return super().conclude(status, records)

    def remarks(self) -> list[str]:
        count, width = self.design.shape
        if self.grows_for_ever:
            return [
                "The classes can be separated, at least in part, so this cost has no optimum: "
                "the weights grow for ever. A penalty stops that."
            ]
        if self.loss is not SQUARE or self.penalty.active or self.solution[1]:
            return []
        cause = "Some features are collinear"
        if width > count:
            cause = f"There are more weights ({width}) than training points ({count})"
        chosen = ": this is the minimum-norm one." if self.method == "direct" else "."
        return [f"{cause}, so many solutions fit equally well{chosen}"]

    def results(self, state: State) -> dict[str, Any]:
        table = self.coefficients(state)
        table = table if self.one_score_per_class else table[0]
        return {"weights": table[..., 1:].tolist(), "bias": table[..., 0].tolist()}


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1.0)
