"""Linear regression: y = w·ψ(x), fitted by the square loss."""

from explorer.data.dataset import Task
from explorer.learn import recipe
from explorer.learn.linear import Linear
from explorer.learn.losses import SQUARE
from explorer.learn.model import Trait


class LinearRegression(Linear):
    name = "linear-regression"
    title = "Linear regression"
    task = Task.REGRESS
    traits = frozenset({Trait.STEPS, Trait.WEIGHTS, Trait.LINE})
    loss = SQUARE
    declared = (
        recipe.STANDARDIZE,
        recipe.DEGREE,
        recipe.BIAS,
        recipe.LOSS,
        recipe.L2,
        recipe.L1,
        recipe.PENALIZE_BIAS,
        recipe.optimizer_setting([*recipe.FIRST_ORDER, "newton", "direct"]),
        recipe.LEARNING_RATE,
        recipe.BATCH_SIZE,
        recipe.START,
        recipe.STEPS,
    )
