"""The point that a step is worked for, and its way forward to a score and a loss."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Task
from explorer.engine.moment import Standing
from explorer.engine.worked.sheet import Row, Sheet, Term, digits_for, found, given, product_digits
from explorer.learn.descent import Descent
from explorer.learn.losses import LOSSES, SOFTMAX_CROSS_ENTROPY, SQUARE, sigmoid, softmax
from explorer.learn.model import Move, Status
from explorer.learn.models.network import ACTIVATION, Network

# Each loss, and its slope ∂L/∂z.
LOSS_FORMULAS = {
    SQUARE: ("L = ½({z} − {t})²", "({z} − {t})"),
    LOSSES["sigmoid-square"]: ("y = σ(z),  L = ½(y − t)²", "(y − t) y (1 − y)"),
    LOSSES["cross-entropy"]: ("y = σ(z),  L = log(1 + eᶻ) − t z", "(y − t)"),
    LOSSES["hinge"]: ("L = max(0, 1 − s z)", "[s z < 1] (−s)"),
    LOSSES["zero-one"]: ("L = |[z ≥ 0] − t|", "0 ⋅"),
    SOFTMAX_CROSS_ENTROPY: ("𝐲 = softmax(𝐳),  L = −log yₖ", "(yₖ − tₖ)"),
}


def input_symbols(model: Descent) -> tuple[str, str]:
    """What the weights multiply: in a formula, and beside its numbers."""
    return ("𝐱", "x") if model.features.degree == 1 else ("𝛙", "ψ")


def feature_notes(model: Descent, *others: str) -> list[str]:
    """What was done to the inputs comes first, since no number makes sense without it."""
    degree, name = model.features.degree, input_symbols(model)[1]
    facts = [f"degree {degree}"] * (degree != 1) + ["standardized"] * model.standardized
    mapping = [f"{name}: {', '.join(facts)}"] if facts else []
    ones = f"{name}₀ = {'h₀ = ' * isinstance(model, Network)}1"
    return [*mapping, *others, f"bias w₀ first, {ones}" if model.features.bias else "no bias"]


def step_title(now: Standing) -> str:
    return f"Step {now.step:,}, worked out"


def without_a_move(now: Standing, formulas: list[str]) -> Sheet:
    """Where no step led here: the same formulas, with the weights beside the last."""
    title, note = f"Step {now.step:,}", "training carries on from here"
    if now.at_end and now.run.status is Status.DIVERGED:
        note = "the last finite weights"
    elif not now.step:
        title, note = "The start", "no step to take" if now.at_end else "step on to see the numbers"
    rows = [*map(Row, formulas[:-1]), Row(formulas[-1], [found("w", now.state.weights)])]
    return Sheet(title, feature_notes(now.model_as(Descent), note), rows)


def score_symbols(model: Descent) -> dict[str, str]:
    """The letters for the score and the target."""
    signed = model.loss is LOSSES["hinge"] or (model.loss is SQUARE and not model.boundary)
    if model.task is Task.REGRESS:
        return {"z": "y", "t": "t"}
    return {"z": "z", "t": "s" if signed else "t"}


def rescales(model: Descent) -> bool:
    return isinstance(model, Network) and (model.output_mean, model.output_scale) != (0, 1)


def forward_formulas(model: Descent) -> list[str]:
    """A network's hidden layers, then the score, then the loss."""
    symbols, x = score_symbols(model), input_symbols(model)[0]
    hidden = []
    if isinstance(model, Network):
        bend, depth = ACTIVATION.options[model.settings[ACTIVATION]], len(model.sizes) - 2
        bend = "σ" if bend == "Sigmoid" else bend
        inner = f"{bend}(𝐖₁𝐱)"
        outer = f"{bend}(𝐖{'₀₁₂₃₄₅₆₇₈₉'[depth]} {'⋯ ' * (depth > 2)}{inner})"
        hidden, x = [f"𝐡 = {inner if depth == 1 else outer}"], "𝐡"
    score = f"{symbols['z']} = {'μ + r ' * rescales(model)}𝐰ᵀ{x}"
    if model.one_score_per_class:
        score = f"𝐳 = 𝐖{x}"
    return [*hidden, score, LOSS_FORMULAS[model.loss][0].format_map(symbols)]


@dataclass(frozen=True)
class Example:
    """The first point of a step's batch, as the weights before the step saw it."""

    model: Descent
    move: Move

    @cached_property
    def row(self) -> int:
        return 0 if self.move.rows is None else int(self.move.rows[0])

    @property
    def scores(self) -> Floats:
        assert self.move.scores is not None
        return self.move.scores[:1]

    @cached_property
    def output(self) -> int:
        """The score that is followed: with one per class, that of the point's own."""
        return int(self.model.targets[self.row].argmax())

    @cached_property
    def inputs(self) -> Floats:
        """What the score's weights multiply: the features, or the last hidden layer."""
        model, design = self.model, self.model.design[self.row : self.row + 1]
        if isinstance(model, Network):
            return np.append(1.0, model.activations(model.layers(self.move.before), design)[-2])
        return design.ravel()

    @cached_property
    def span(self) -> slice:
        """Where that score's weights lie. Those of the scores come last, a row each."""
        width = len(self.inputs)
        first = len(self.move.before) - width * (self.scores.size - self.output)
        return slice(first, first + width)

    def notes(self) -> list[str]:
        model, count = self.model, self.model.examples_per_step
        point = f"point {model.train[self.row] + 1:,}"
        notes = [f"{point}, one of {count:,}" if count > 1 else point]
        if count == 1 and self.move.rows is not None:
            notes = [f"{point}, ringed"]
        if model.one_score_per_class:
            notes.append(f"k is class {model.data.class_names[model.classes[self.output]]}")
        return feature_notes(model, *notes)

    def forward(self) -> list[list[Term]]:
        """The numbers for `forward_formulas`."""
        model = self.model
        if not isinstance(model, Network):
            return [self.score(), self._loss()]
        hidden = [given("x", model.design[self.row]), found("h", self.inputs, self._digits)]
        scaling = [given("μ", model.output_mean, self._digits), given("r", model.output_scale)]
        weights, _, score = self.score()
        return [hidden, [*scaling * rescales(model), weights, score], self._loss()]

    def score(self) -> list[Term]:
        model, z = self.model, self.scores[0]
        name = "wₖ" if model.one_score_per_class else "w"
        score = found(score_symbols(model)["z"], z, self._target_digits)
        if model.one_score_per_class:
            score = found("zₖ", z[self.output])
        return [
            given(name, self.move.before[self.span], self._digits),
            given(input_symbols(model)[1], self.inputs, self._digits),
            score,
        ]

    @cached_property
    def _digits(self) -> int:
        weights = self.move.before[self.span]
        score = float(self.scores.ravel()[self.output])
        scale = self.model.output_scale if isinstance(self.model, Network) else 1.0
        return product_digits(scale * weights, self.inputs, score)

    @cached_property
    def _target(self) -> float:
        t = float(self.model.targets[self.row].ravel()[self.output])
        return 2 * t - 1 if self.model.loss is LOSSES["hinge"] else t

    @cached_property
    def _target_digits(self) -> int:
        z = float(self.scores.ravel()[self.output])
        return digits_for(z, z if self.model.loss.gives_probability else z - self._target)

    def _loss(self) -> list[Term]:
        model, z = self.model, self.scores
        loss = found("L", model.loss.value(z, model.targets[self.row : self.row + 1])[0])
        if model.one_score_per_class:
            y = float(softmax(z)[0, self.output])
            return [given("z", z[0]), given("yₖ", y, digits_for(y, 1 - y)), loss]
        target = given(score_symbols(model)["t"], self._target, self._target_digits)
        if not model.loss.gives_probability:
            return [target, loss]
        y = float(sigmoid(z)[0])
        return [given("y", y, digits_for(y, 1 - y)), target, loss]
