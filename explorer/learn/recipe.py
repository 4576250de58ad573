"""The settings that several models share: features + loss + penalty + optimizer."""

from collections.abc import Sequence

from explorer.learn.losses import LOSSES
from explorer.learn.settings import Choice, Group, Number, Settings, Switch

OPTIMIZER_TITLES = {
    "gd": "Gradient descent",
    "sgd": "SGD",
    "momentum": "Momentum",
    "adam": "Adam",
    "newton": "Newton’s method",
    "direct": "Direct solution",
    "lp": "Linear program",
}
BATCHED = ("sgd", "momentum", "adam")
FIRST_ORDER = ("gd", *BATCHED)
ONE_SHOT = ("direct", "lp")


def is_iterative(settings: Settings) -> bool:
    return settings[OPTIMIZER] not in ONE_SHOT


def _can_be_penalized(settings: Settings) -> bool:
    return settings[OPTIMIZER] != "lp"


def _objection_to_optimizer(optimizer: str, settings: Settings) -> str | None:
    loss = settings[LOSS]
    if optimizer in ("newton", "direct") and settings[L1]:
        return f"{optimizer} cannot take an L1 penalty, which has a corner at 0. Use gd."
    if optimizer == "direct" and loss != "square":
        return f"direct solves the square loss only, not {loss}."
    if optimizer == "newton" and not LOSSES[loss].curves_upward:
        return f"newton needs a loss that curves upward everywhere, and {loss} does not."
    if optimizer == "lp" and (settings[L1] or settings[L2]):
        return "lp only looks for a separating line, so it cannot take a penalty."
    return None


def loss_setting(names: Sequence[str]) -> Choice:
    return Choice(
        key="loss",
        label="Loss",
        group=Group.LOSS,
        help="What one point’s prediction costs. The cost J is its mean over the training points.",
        options={name: LOSSES[name].title for name in names},
        default=names[0],
        applies=lambda settings: len(names) > 1,
        restarts=True,
    )


def optimizer_setting(names: Sequence[str]) -> Choice:
    return Choice(
        key="optimizer",
        label="Method",
        group=Group.OPTIMIZER,
        help="How the weights are found.",
        options={name: OPTIMIZER_TITLES[name] for name in names},
        default="gd",
        objection=_objection_to_optimizer,
    )


def _penalty_setting(key: str, help: str) -> Number[float]:
    return Number(
        key=key,
        label=f"{key.upper()} penalty",
        symbol="λ",
        group=Group.PENALTY,
        help=help,
        default=0.0,
        low=0,
        high=1e12,
        slider=(1e-6, 10),
        logarithmic=True,
        applies=_can_be_penalized,
    )


LOSS = loss_setting(["square"])
OPTIMIZER = optimizer_setting(FIRST_ORDER)
L2 = _penalty_setting("l2", "Ridge, or weight decay: adds λ · ½‖w‖² to the cost.")
L1 = _penalty_setting("l1", "Lasso: adds λ‖w‖₁ to the cost, which sets some weights to exactly 0.")
DEGREE: Number[int] = Number(
    key="degree",
    label="Polynomial degree",
    symbol="M",
    group=Group.MODEL,
    help="The features are all products of up to M inputs. M = 0 leaves only the bias.",
    default=1,
    low=0,
    high=15,
    whole=True,
    restarts=True,
)
STANDARDIZE = Switch(
    key="standardize",
    label="Standardize",
    group=Group.DATA,
    help="Gives each feature mean 0 and deviation 1 over the training points.",
    default=lambda settings: settings.data.from_table or settings[DEGREE] > 1,
    default_rule="on for tables and above degree 1",
    restarts=True,
)
BIAS = Switch(
    key="bias",
    label="Bias",
    group=Group.MODEL,
    help="Adds the weight w₀ on a constant input x₀ = 1, so the fit need not pass through 0.",
    default=True,
    restarts=True,
)
PENALIZE_BIAS = Switch(
    key="penalize-bias",
    label="Penalize the bias",
    group=Group.PENALTY,
    help="Counts the bias among the penalized weights, as the textbook ridge formula does.",
    default=False,
    applies=lambda settings: settings[BIAS] and bool(settings[L1] or settings[L2]),
)
LEARNING_RATE: Number[float | None] = Number(
    key="learning-rate",
    label="Learning rate",
    symbol="α",
    group=Group.OPTIMIZER,
    help="The size of each step. Auto works out a stable one from the data and the batch size.",
    default=None,
    word="auto",
    low=1e-300,
    high=1e300,
    slider=(1e-4, 10),
    logarithmic=True,
    applies=lambda settings: settings[OPTIMIZER] in FIRST_ORDER,
)
BATCH_SIZE: Number[int | None] = Number(
    key="batch-size",
    label="Batch size",
    group=Group.OPTIMIZER,
    help="How many training points each step draws at random.",
    default=lambda settings: 1 if settings[OPTIMIZER] == "sgd" else None,
    default_rule="1 for `sgd`, otherwise `all`",
    word="all",
    low=1,
    high=1e9,
    slider=lambda settings: (1, max(2, len(settings.data))),
    logarithmic=True,
    whole=True,
    applies=lambda settings: settings[OPTIMIZER] in BATCHED,
)
STEPS: Number[int] = Number(
    key="steps",
    label="Most steps",
    group=Group.OPTIMIZER,
    help="The run stops here unless it has stopped by itself.",
    default=10_000,
    low=0,
    high=1e9,
    slider=(1, 1e6),
    logarithmic=True,
    whole=True,
    applies=is_iterative,
)
START = Choice(
    key="start",
    label="Start",
    group=Group.OPTIMIZER,
    help="The weights at step 0: zeros, as in textbooks, or a seeded wrong guess.",
    options={"random": "A wrong guess", "zero": "Zero"},
    default=lambda settings: "zero" if settings.data.from_table else "random",
    default_rule="`zero` for tables, otherwise `random`",
    applies=is_iterative,
    restarts=True,
)
