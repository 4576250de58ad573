"""The script of a linear model: features, loss, penalty, optimizer, and what was learned."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Task
from explorer.engine.script import optimizers
from explorer.engine.script.listing import Listing, array
from explorer.learn.features import Features
from explorer.learn.linear import Linear
from explorer.learn.losses import LOSSES, SOFTMAX_CROSS_ENTROPY, SQUARE
from explorer.learn.recipe import ONE_SHOT


class Formulas(NamedTuple):
    """In the scores z and the targets T."""

    value: str
    slope: str
    helper: tuple[str, ...] = ()  # the signature and body of a function that they call


SIGMOID = "sigmoid(z)", "return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + e^-z), without overflow"
SOFTMAX = "log_softmax(z)", "return z - np.logaddexp.reduce(z, axis=1, keepdims=True)"
FORMULAS = {
    SQUARE: Formulas("0.5 * (z - T) ** 2", "z - T"),
    LOSSES["sigmoid-square"]: Formulas(
        "0.5 * (sigmoid(z) - T) ** 2", "(sigmoid(z) - T) * sigmoid(z) * (1 - sigmoid(z))", SIGMOID
    ),
    LOSSES["cross-entropy"]: Formulas(
        "T * np.logaddexp(0, -z) + (1 - T) * np.logaddexp(0, z)", "sigmoid(z) - T", SIGMOID
    ),
    LOSSES["hinge"]: Formulas("np.maximum(0, 1 - T * z)", "np.where(T * z < 1, -T, 0)"),
    LOSSES["zero-one"]: Formulas("(z >= 0) != (T > 0)", "np.zeros_like(z)"),
    SOFTMAX_CROSS_ENTROPY: Formulas(
        "-(T * log_softmax(z)).sum(axis=1)", "np.exp(log_softmax(z)) - T", SOFTMAX
    ),
}


def write(listing: Listing, model: Linear) -> None:
    listing.add_points(model.classes)
    features = model.features
    if optimizers.is_ill_conditioned(model):
        features = model.best_form(listing.now.state)[0]
    scaled = features.degree > 0 and (model.standardized or features is not model.features)
    _add_design(listing, model, features, scaled)
    formulas, z = FORMULAS[model.loss], "X @ w.T" if model.one_score_per_class else "X @ w"
    needed = formulas.value + formulas.slope * (bool(listing.steps) and model.method != "lp")
    if formulas.helper and formulas.helper[0] in needed:
        listing.define(*formulas.helper)
    listing.define("cost(w)", f"z = {z}", f"return np.mean({formulas.value})")
    _add_penalty(listing, model)
    if not (listing.steps and model.method in ONE_SHOT):
        _add_start(listing, model)
    if listing.steps:
        optimizers.write(listing, model, z, formulas.slope)
    decision = {
        Task.REGRESS: "z",
        Task.CLASSIFY: "z.argmax(axis=1)"
        if model.one_score_per_class
        else f"(z >= {model.boundary:g}).astype(int)",
    }[model.task]
    listing.define("predict(x)", f"z = {z.replace('X', 'design(x)')}", f"return {decision}")
    _add_report(listing, model, features, scaled)
    listing.add_scores()


def _add_design(listing: Listing, model: Linear, features: Features, scaled: bool) -> None:
    degree, mapped = features.degree, "x"
    if features.origin.any():
        listing.add("origin = x.mean(axis=0)  # powers of x itself would be too much alike")
        mapped = "x - origin"
    if degree > 1:
        if model.data.dimensions == 1:
            listing.define("powers(x)", f"return x ** np.arange(1, {degree + 1})")
        else:
            listing.imports.append("from itertools import combinations_with_replacement")
            listing.define(
                "powers(x)",
                f"degrees, columns = range(1, {degree + 1}), range(x.shape[1])",
                "terms = [c for m in degrees for c in combinations_with_replacement(columns, m)]",
                "return np.column_stack([x[:, term].prod(axis=1) for term in terms])",
            )
        mapped = f"powers({mapped})"
    elif mapped != "x":
        mapped = f"({mapped})"
    if scaled:
        listing.add_scaling(mapped, features.scaler, centre=features.bias)
        mapped = f"({mapped} - mean) / std" if features.bias else f"{mapped} / std"
    if features.bias:
        mapped = f"np.column_stack([np.ones(len(x)){f', {mapped}' if degree else ''}])"
    listing.define("design(x)", f"return {mapped}")
    listing.add("X = design(x)", f"T = {_targets(model)}")


def _targets(model: Linear) -> str:
    if model.one_score_per_class:
        return "np.eye(len(classes))[t]  # one-hot"
    if model.task is Task.REGRESS or model.loss.gives_probability or model.boundary:
        return "t"
    return "2 * t - 1  # the signs"


def _add_penalty(listing: Listing, model: Linear) -> None:
    penalty = model.penalty
    if not penalty.active:
        return
    spares_bias = not penalty.covers.all()
    w = "(penalized * w)" if spares_bias else "w"
    terms = [f"l1 * np.abs({w.strip('()')}).sum()"] * bool(penalty.l1)
    terms += [f"l2 * 0.5 * ({w} ** 2).sum()"] * bool(penalty.l2)
    listing.add(
        f"l1 = {penalty.l1!r}" if penalty.l1 else None,
        f"l2 = {penalty.l2!r}" if penalty.l2 else None,
        "penalized = np.arange(X.shape[1]) > 0  # all but the bias" if spares_bias else None,
    )
    listing.define("penalty(w)", f"return {' + '.join(terms)}")


def _add_start(listing: Listing, model: Linear) -> None:
    weights = optimizers.shaped(model, listing.first_state.weights)
    shape = "(len(classes), X.shape[1])" if model.one_score_per_class else "X.shape[1]"
    origin = listing.origin or ("A seeded wrong guess." if np.any(weights) else "")
    listing.add(
        f"# {origin}" if origin else None,
        array("w", weights) if np.any(weights) else f"w = np.zeros({shape})",
    )


def _add_report(listing: Listing, model: Linear, features: Features, scaled: bool) -> None:
    rows = ":, " if model.one_score_per_class else ""
    weights, bias = (f"w[{rows}1:]", f"w[{rows}0]") if features.bias else ("w", None)
    about = ", for powers of x - origin" if features.origin.any() else ""
    listing.add(
        f"# Back in the data's units{about}." if scaled else None,
        f"weights = {weights}{' / std' * scaled}",
        bias and f"bias = {bias}{' - weights @ mean' * scaled}",
        'print("weights:", weights)',
        bias and 'print("bias:", bias)',
        'print("cost:", cost(w))',
        'print("penalty:", penalty(w))' if model.penalty.active else None,
    )
