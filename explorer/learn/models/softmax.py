"""Softmax regression: one score per class, z = Wψ(x), and y = softmax(z)."""

from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Task
from explorer.learn import recipe, separation
from explorer.learn.blocks import weighted_gram
from explorer.learn.linear import Linear
from explorer.learn.losses import SOFTMAX_CROSS_ENTROPY, softmax
from explorer.learn.model import TooLarge, Trait
from explorer.learn.settings import Settings

MAX_NEWTON_WEIGHTS = 2_500  # the Hessian has the square of this many entries


class Softmax(Linear):
    """The weights are the rows of W laid end to end, one row per class that has points."""

    name = "softmax"
    title = "Softmax regression"
    task = Task.CLASSIFY
    traits = frozenset({Trait.STEPS, Trait.WEIGHTS})
    loss = SOFTMAX_CROSS_ENTROPY
    one_score_per_class = True
    declared = (
        recipe.STANDARDIZE,
        recipe.DEGREE,
        recipe.BIAS,
        recipe.loss_setting(["cross-entropy"]),
        recipe.L2,
        recipe.L1,
        recipe.PENALIZE_BIAS,
        recipe.optimizer_setting([*recipe.FIRST_ORDER, "newton"]),
        recipe.LEARNING_RATE,
        recipe.BATCH_SIZE,
        recipe.START,
        recipe.STEPS,
    )

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        if self.method == "newton" and len(self.is_bias) > MAX_NEWTON_WEIGHTS:
            raise TooLarge(
                f"Newton’s method takes up to {MAX_NEWTON_WEIGHTS:,} weights, "
                f"and here there are {len(self.is_bias):,}. Choose another optimizer."
            )

    def forward(self, weights: Floats, design: Floats) -> Floats:
        # Each class's scores lie together in memory, which makes sums over classes quick.
        return (weights.reshape(self.outputs, -1) @ design.T).T

    def hessian(self, z: Floats, design: Floats) -> Floats:
        """Block (j, k) weighs each point by ∂y_j/∂z_k = y_j (δ_jk − y_k)."""
        y, classes = softmax(z).T, range(self.outputs)
        upper = {
            (j, k): weighted_gram(design, y[j] * ((j == k) - y[k]))
            for j, k in combinations_with_replacement(classes, 2)
        }
        blocks = [[upper[min(j, k), max(j, k)] for k in classes] for j in classes]
        result: Floats = np.block(blocks) / len(z)
        return result

    def newton_direction(self, z: Floats, gradient: Floats, hessian: Floats) -> Floats:
        """Adding the same to every class's weight changes no probability, so it is left out."""
        rows = super().newton_direction(z, gradient, hessian).reshape(self.outputs, -1)
        free = self.penalty.l2 * self.penalty.covers.reshape(rows.shape) == 0
        return np.ravel(rows - free * rows.mean(axis=0))

    @cached_property
    def grows_for_ever(self) -> bool:
        if self.penalty.active:
            return False
        labels = self.targets.argmax(axis=1)
        return separation.softmax_grows_for_ever(self.design, labels, self.outputs)

    def remarks(self) -> list[str]:
        unseen = [self.data.class_names[c] for c in self.classes[~self.targets.any(axis=0)]]
        lacking = [
            f"No training point is of class “{name}”, so it cannot be learned." for name in unseen
        ]
        return lacking or super().remarks()
