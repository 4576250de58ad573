"""A neural network: layers of h = φ(Wh + b), trained by backpropagation."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Task
from explorer.learn import recipe
from explorer.learn.descent import Descent
from explorer.learn.losses import CROSS_ENTROPY, SOFTMAX_CROSS_ENTROPY, SQUARE, sigmoid
from explorer.learn.model import Trait
from explorer.learn.settings import Choice, Group, Layers, Settings


class Activation(NamedTuple):
    value: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # in terms of the unit's output h
    gain: float  # the starting weights' size that keeps signals alive from layer to layer


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda h: 1 - h * h, 1.0),
    "relu": Activation(lambda a: np.maximum(a, 0), np.sign, 2**0.5),
    "sigmoid": Activation(sigmoid, lambda h: h * (1 - h), 2.5),
}
HIDDEN = Layers(
    key="hidden",
    label="Hidden layers",
    group=Group.MODEL,
    help="How many units each hidden layer has.",
    default=(6, 4),
    most_layers=6,
    most_units=16,
    restarts=True,
)
ACTIVATION = Choice(
    key="activation",
    label="Activation",
    symbol="φ",
    group=Group.MODEL,
    help="The bend in each hidden unit. Without one, the network would be linear.",
    options={"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid"},
    default="tanh",
    restarts=True,
)
TRAINING = (
    recipe.L2,
    recipe.L1,
    recipe.OPTIMIZER,
    recipe.LEARNING_RATE,
    recipe.BATCH_SIZE,
    recipe.STEPS,
)


class Network(Descent):
    """A layer is a matrix with a row per unit: its bias, then a weight per input."""

    title = "Neural network"
    traits = frozenset({Trait.STEPS, Trait.LAYERS})
    output_mean, output_scale = 0.0, 1.0

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.one_score_per_class = self.task is Task.CLASSIFY and len(self.classes) > 2
        outputs = len(self.classes) if self.one_score_per_class else 1
        self.activation = ACTIVATIONS[settings[ACTIVATION]]
        self.sizes = (self.data.dimensions, *settings[HIDDEN], outputs)
        shapes = [(units, 1 + inputs) for inputs, units in pairwise(self.sizes)]
        ends = np.cumsum([0, *(units * width for units, width in shapes)]).tolist()
        self._places = [(slice(*span), s) for span, s in zip(pairwise(ends), shapes, strict=True)]
        self.is_bias = np.zeros(ends[-1])
        for layer in self.layers(self.is_bias):
            layer[:, 0] = 1
        self.point_work = len(self.is_bias) + 10 * sum(self.sizes)
        self.step_work = 3 * self.batch_size * self.point_work

    def layers(self, weights: Floats) -> list[Floats]:
        return [weights[place].reshape(shape) for place, shape in self._places]

    def activations(self, layers: list[Floats], design: Floats) -> list[Floats]:
        """The inputs, each hidden layer and the scores, with a row per unit."""
        signals = [design.T[1:]]
        for layer in layers:
            total = layer[:, 1:] @ signals[-1] + layer[:, :1]
            signals.append(total if layer is layers[-1] else self.activation.value(total))
        return signals

    def forward(self, weights: Floats, design: Floats) -> Floats:
        return self._as_scores(self.activations(self.layers(weights), design)[-1])

    def _as_scores(self, output: Floats) -> Floats:
        if self.task is Task.REGRESS:
            output = self.output_mean + self.output_scale * output
        return output.T if self.one_score_per_class else output[0]

    def backward(self, weights: Floats, design: Floats, t: Floats) -> tuple[Floats, Floats, Floats]:
        layers = self.layers(weights)
        *signals, output = self.activations(layers, design)
        z = self._as_scores(output)
        slopes = self.loss.slope(z, t)
        gradient = np.empty_like(weights)
        # ∂J/∂(each unit's total), passed back one layer at a time by the chain rule.
        blame = slopes.T.reshape(output.shape) * (self.output_scale / len(design))
        for depth, part in reversed(list(enumerate(self.layers(gradient)))):
            np.add.reduce(blame, axis=1, out=part[:, 0])
            part[:, 1:] = blame @ signals[depth].T
            if depth:
                blame = (layers[depth][:, 1:].T @ blame) * self.activation.slope(signals[depth])
        return z, slopes, gradient

    def first_weights(self) -> Floats:
        weights = np.random.default_rng(self.seed).normal(size=len(self.is_bias))
        for layer in self.layers(weights):
            layer[:, 0] *= 0.3
            layer[:, 1:] *= self.activation.gain / np.sqrt(layer.shape[1] - 1)
        self.layers(weights)[0][:, 1:] /= np.maximum(self.inputs.column_sizes[1:], 1)
        return weights

    def stable_rate(self) -> float:
        curvature = self.inputs.batch_curvature(self.batch_size) + sum(self.sizes[1:-1])
        # The last layer's weights grow to the targets' size, and magnify every layer before them.
        reach = float(np.sqrt(np.mean((self.targets - self.output_mean) ** 2)))
        gain = max(self.output_scale, reach / 2)
        return 1 / (self.loss.sharpest * curvature * gain**2 + self.penalty.l2)

    def has_vanished(self, gradient: Floats) -> bool:
        first, tolerance = self.layers(gradient)[0], self.tolerance * self.output_scale
        later = np.abs(gradient[first.size :]).max()
        return bool(later <= tolerance) and self.bowl.is_level(first, tolerance)


class NetworkClassifier(Network):
    name = "network"
    task = Task.CLASSIFY
    declared = (
        recipe.STANDARDIZE,
        HIDDEN,
        ACTIVATION,
        recipe.loss_setting(["cross-entropy"]),
        *TRAINING,
    )

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.loss = SOFTMAX_CROSS_ENTROPY if self.one_score_per_class else CROSS_ENTROPY


class NetworkRegression(Network):
    name = "network-regression"
    task = Task.REGRESS
    loss = SQUARE
    declared = (recipe.STANDARDIZE, HIDDEN, ACTIVATION, recipe.LOSS, *TRAINING)

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        if self.standardized:
            # Units give outputs near 1, so the last is scaled back to the target's own units.
            self.output_mean, self.output_scale = float(self.targets.mean()), self.target_size
