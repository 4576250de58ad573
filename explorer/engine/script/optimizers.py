"""The part of a linear model's script that finds the weights w, given X and T."""

import re

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.script.listing import Listing, array, indented
from explorer.learn.batches import STEPS_PER_SEEDING
from explorer.learn.linear import Linear
from explorer.learn.losses import SQUARE
from explorer.learn.models.perceptron import Perceptron
from explorer.learn.optimizers import ADAM_EPSILON, ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, MOMENTUM

ILL_CONDITIONED = 1e6  # from here on, a plain solution loses digits that the window shows
EVEN_BIASES = "move[:, 0] -= move[:, 0].mean()  # a bias that all classes share changes nothing"


def write(listing: Listing, model: Linear, z: str, slope: str) -> None:
    """`z` and `slope` are the formulas of the scores and of ∂loss/∂z."""
    if isinstance(model, Perceptron):
        _perceptron(listing, model)
    elif model.method == "direct":
        _direct(listing, model)
    elif model.method == "lp":
        _linear_program(listing)
    elif model.method == "newton":
        _newton(listing, model, _gradient(model, z, slope))
    else:
        _descent(listing, model, _gradient(model, z, slope))


def shaped(model: Linear, weights: Floats) -> Floats:
    """As the script holds them: a row per class, where each has a score."""
    return weights.reshape(model.outputs, -1) if model.one_score_per_class else weights


def is_ill_conditioned(model: Linear) -> bool:
    return model.method == "direct" and np.linalg.cond(model.inputs.triangle) > ILL_CONDITIONED


def _covered(model: Linear, strength: str) -> str:
    return strength if model.penalty.covers.all() else f"{strength} * penalized"


def _ridge(model: Linear) -> str:
    """The L2 strength of each weight of one score."""
    return "np.full(X.shape[1], l2)" if model.penalty.covers.all() else "l2 * penalized"


def _gradient(model: Linear, z: str, slope: str) -> list[str]:
    product = "slope.T @ X" if model.one_score_per_class else "X.T @ slope"
    decay = f" + {_covered(model, 'l2')} * w" if model.penalty.l2 else ""
    return [
        f"z = {z}",
        f"slope = {slope}  # dL/dz",
        f"gradient = {product} / len(z){decay}",
    ]


def _descent(listing: Listing, model: Linear, gradient: list[str]) -> None:
    memory = listing.first_state.memory
    setup, rate = [f"alpha = {model.rate!r}"], "alpha"
    update = ["w = w - alpha * gradient"]
    if model.method == "momentum":
        resumed = array("previous", shaped(model, memory[0]))
        setup += [f"beta = {MOMENTUM}", resumed if listing.steps.start > 1 else "previous = w"]
        update = ["w, previous = w - alpha * gradient + beta * (w - previous), w"]
    elif model.method == "adam":
        uncounted = listing.steps.start - 1 - int(memory[2][0])  # taken by another optimizer
        count, rate = f"(step - {uncounted})" if uncounted else "step", "rate"
        setup.append(f"beta1, beta2 = {ADAM_MEAN_DECAY}, {ADAM_SQUARE_DECAY}")
        setup += [
            array(name, shaped(model, part)) if part.any() else f"{name} = np.zeros_like(w)"
            for name, part in zip("mv", memory, strict=False)
        ]
        update = [
            "m = beta1 * m + (1 - beta1) * gradient",
            "v = beta2 * v + (1 - beta2) * gradient**2",
            f"rate = alpha / (np.sqrt(v / (1 - beta2**{count})) + {ADAM_EPSILON})",
            f"w = w - rate * m / (1 - beta1**{count})",
        ]
    if model.penalty.l1:
        update += [
            f"reach = {rate} * {_covered(model, 'l1')}",
            "w = w - np.clip(w, -reach, reach)  # toward 0, but never past it",
        ]
    if model.batches:
        before, draw = _batches(listing.steps, model)
        setup += before
        gradient = [*draw, *(re.sub(r"(?<![.\w])[XT]\b", r"\g<0>[batch]", g) for g in gradient)]
    listing.add(*setup, f"for step in {listing.steps}:", *indented(*gradient, *update))


def _batches(steps: range, model: Linear) -> tuple[list[str], list[str]]:
    """The lines before the loop and in it. They draw what `Batches` draws."""
    draw = "rng.choice(len(X), batch_size, replace=False)"
    drawn = (steps.start - 1) % STEPS_PER_SEEDING
    before, inside = [f"seed, batch_size = {model.seed}, {model.batch_size}"], [f"batch = {draw}"]
    reseeds = steps.stop - (steps.start - drawn) > STEPS_PER_SEEDING
    if drawn or not reseeds:
        before.append(f"rng = np.random.default_rng([seed, {steps.start - drawn}])")
    if drawn:
        before += [f"for _ in range({drawn}):  # the batches before the edit", f"    {draw}"]
    if reseeds:
        inside[:0] = [
            f"if step % {STEPS_PER_SEEDING} == 1:  # so that the window can replay from any step",
            "    rng = np.random.default_rng([seed, step])",
        ]
    return before, inside


def _newton(listing: Listing, model: Linear, gradient: list[str]) -> None:
    ridge = _ridge(model)
    if model.one_score_per_class:
        ridge = f"np.tile({ridge}, len(classes))"
        hessian = [
            "y, each = np.exp(log_softmax(z)).T, range(len(classes))",
            "blocks = [[(X.T * y[j] * ((j == k) - y[k])) @ X for k in each] for j in each]",
            "H = np.block(blocks) / len(X)",
        ]
    else:
        weighted = "X.T" if model.loss is SQUARE else "(X.T * sigmoid(z) * sigmoid(-z))"
        hessian = [f"H = {weighted} @ X / len(X)"]
    objective = "cost({0}) + penalty({0})" if model.penalty.active else "cost({0})"
    lengths = np.linalg.norm(model.design, axis=0)
    scale, flat, evened = "np.linalg.norm(X, axis=0)", "", []
    if model.one_score_per_class:
        scale, flat = f"np.tile({scale}, len(classes))", ".ravel()"
        evened = [
            "move = move.reshape(w.shape)",
            "move -= move.mean(axis=0)  # what all classes share changes no probability",
        ]
        if model.penalty.l2:
            evened[1:] = [] if model.penalty.covers.all() else [EVEN_BIASES]
    listing.add(
        f"scale = {scale}  # so that no column drowns another",
        None if lengths.all() else "scale[scale == 0] = 1",
        f"for step in {listing.steps}:",
        *indented(
            *gradient,
            *hessian,
            f"H += np.diag({ridge})" if model.penalty.l2 else None,
            "# Solve H move = gradient by least squares, since H may be singular.",
            "H /= np.outer(scale, scale)",
            f"move = np.linalg.lstsq(H, gradient{flat} / scale, rcond=1e-13)[0] / scale",
            *evened,
            "for alpha in 0.5 ** np.arange(60):  # halve the step until it goes downhill",
            "    trial = w - alpha * move",
            f"    if {objective.format('trial')} < {objective.format('w')}:",
            "        w = trial",
            "        break",
        ),
    )


def _direct(listing: Listing, model: Linear) -> None:
    left, right, lines = "X", "T", []
    if model.penalty.l2:
        left, right = "A", "b"
        lines = [
            "# The penalty is the squared error of one made-up point per weight, with target 0.",
            f"A = np.vstack([X, np.diag(np.sqrt(len(X) * {_ridge(model)}))])",
            "b = np.append(T, np.zeros(X.shape[1]))",
        ]
    if is_ill_conditioned(model) and model.solution[1]:
        lines += [
            f"lengths = np.linalg.norm({left}, axis=0)  # so that no column drowns another",
            f"w = np.linalg.lstsq({left} / lengths, {right})[0] / lengths",
        ]
    else:
        lines.append(f"w = np.linalg.lstsq({left}, {right})[0]  # least squares")
    listing.add(*lines)


def _linear_program(listing: Listing) -> None:
    listing.add(
        "from scipy.optimize import linprog",
        "",
        "# Any w whose margins are all at least 1 will do, so this one may not be the window's.",
        "signed = (2 * t - 1)[:, None] * X",
        "found = linprog(np.zeros(X.shape[1]), -signed, -np.ones(len(X)), bounds=(None, None))",
        "w = found.x",
    )


def _perceptron(listing: Listing, model: Perceptron) -> None:
    place = int(listing.first_state.memory[0][0]) % len(model.order)
    listing.imports.append("from itertools import cycle")
    listing.add(
        f"order = np.random.default_rng({model.seed}).permutation(len(X))",
        f"queue = cycle(np.roll(order, -{place}))" if place else "queue = cycle(order)",
        f"for step in {listing.steps}:",
        "    wrong = T * (X @ w) <= 0",
        "    if not wrong.any():",
        "        break",
        "    i = next(i for i in queue if wrong[i])",
        "    w = w + T[i] * X[i]",
    )
