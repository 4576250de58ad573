"""A run's history as a table: a row for each step that the run remembers."""

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role
from explorer.data.tables.write import to_csv
from explorer.engine.moment import Standing
from explorer.learn.features import monomials
from explorer.learn.linear import Linear
from explorer.learn.model import Model, State
from explorer.learn.models.kmeans import KMeans
from explorer.learn.words import monomial_name


def history_csv(now: Standing) -> str:
    """From the run's first step to this one. Weights and centres are in the data's units."""
    model, records = now.model, now.records()
    rows = [(r.step, r.cost, r.penalty, r.validation_cost, r.state) for r in records]
    with np.errstate(all="ignore"):
        if records[-1].step < now.step:
            cost, held_out = (model.cost(now.state, role) for role in (Role.TRAIN, Role.VALIDATION))
            rows.append((now.step, cost, model.penalty_paid(now.state), held_out, now.state))
        return to_csv(
            ["step", "cost", "penalty", "validation cost", *_learned_names(model, now.state)],
            ([*row[:-1], *_learned(model, row[-1]).ravel().tolist()] for row in rows),
        )


def _learned(model: Model, state: State) -> Floats:
    if isinstance(model, Linear):
        return model.coefficients(state)[:, int(not model.features.bias) :]
    if isinstance(model, KMeans):
        return model.scaler.undo(model.centres(state.weights))
    return np.zeros(0)


def _learned_names(model: Model, state: State) -> list[str]:
    inputs = model.data.feature_names
    if isinstance(model, Linear):
        terms = monomials(len(inputs), model.features.degree)[1:]
        names = ["bias"] * model.features.bias + [f"w({monomial_name(t, inputs)})" for t in terms]
        if not model.one_score_per_class:
            return names
        classes = [model.data.class_names[label] for label in model.classes]
        return [f"{name} for {owner}" for owner in classes for name in names]
    centres = range(1, len(_learned(model, state)) + 1)
    return [f"centre {number} ({name})" for number in centres for name in inputs]
