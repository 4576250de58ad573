"""A query's distances to its neighbours, and their vote or their mean."""

import numpy as np

from explorer.data.dataset import Task
from explorer.engine.moment import Moment
from explorer.engine.pictures.probe import Ballot, query_at
from explorer.engine.worked.sheet import (
    MOST_ENTRIES,
    Row,
    Sheet,
    Term,
    digits_for,
    found,
    given,
    product_digits,
    setting,
)
from explorer.learn.models.knn import DISTANCE, Knn
from explorer.learn.recipe import STANDARDIZE

DISTANCES = {"l2": "‖𝐪 − 𝐱ᵢ‖₂", "l1": "‖𝐪 − 𝐱ᵢ‖₁", "linf": "maxⱼ |qⱼ − xᵢⱼ|"}
MOST_LETTERS = 14  # of a class's name


def vote(moment: Moment) -> Sheet:
    model, place = moment.now.model_as(Knn), moment.scene.view.query
    x = query_at(moment, place).x
    ballot = Ballot.at(model, x)
    query, nearest = model.scaler.apply(np.vstack([x, model.data.x[ballot.rows[0]]]))
    gap = float(ballot.distances[0])
    digits = digits_for(float(np.abs(query).max()), gap)
    measured = [given("q", query, digits), given("nearest x", nearest, digits), found("d₁", gap)]
    # Points right on the query share the whole vote, equally.
    weight = "" if not model.by_distance else "/dᵢ" if gap else " [dᵢ = 0]"
    decide = _count if model.task is Task.CLASSIFY else _average
    rows = [
        Row(f"dᵢ = {DISTANCES[model.settings[DISTANCE]]}", measured),
        Row("d₁ ≤ ⋯ ≤ dₖ", [setting("k", model.k), given("d", ballot.distances)]),
        *decide(model, ballot, weight),
    ]
    notes = ["standardized"] * model.settings[STANDARDIZE]
    notes.append("q follows the pointer" if moment.scene.is_flat else "q is the point pointed at")
    title = "vote" if model.task is Task.CLASSIFY else "mean"
    return Sheet(f"The {title}, worked out", notes, rows)


def _count(model: Knn, ballot: Ballot, weight: str) -> list[Row]:
    names = [
        name if len(name) <= MOST_LETTERS else name[: MOST_LETTERS - 1] + "…"
        for name in model.data.class_names
    ]
    labels = [names[label] for label in model.data.labels[ballot.rows[:MOST_ENTRIES]]]
    order = np.argsort(-ballot.totals, kind="stable")[: np.count_nonzero(ballot.totals)]
    totals = [given(f"V({names[label]})", ballot.totals[label]) for label in order[:3]]
    totals += [Term("…")] * (len(order) > len(totals))
    tied = np.count_nonzero(ballot.totals == ballot.totals.max()) > 1
    winner = Term("y = ", [[names[int(ballot.prediction)]]], result=True)
    return [
        Row(f"V(c) = Σᵢ [tᵢ = c]{weight}", [Term("t = ", [labels], (model.k,))]),
        Row("y = argmax V(c)", [*totals, *[Term("the nearest wins a tie")] * int(tied), winner]),
    ]


def _average(model: Knn, ballot: Ballot, weight: str) -> list[Row]:
    targets, total = model.data.t[ballot.rows], float(ballot.weights.sum())
    weighted = ballot.prediction * total
    digits = product_digits(ballot.weights, targets, weighted)
    divisor = f"Σᵢ {'1' * weight.startswith('/')}{weight.strip()}" if weight else "k"
    mean = [given(divisor, total), found("y", ballot.prediction)]
    return [
        Row(f"S = Σᵢ tᵢ{weight}", [given("t", targets, digits), given("S", weighted)]),
        Row(f"y = S/({divisor})" if weight else "y = S/k", mean),
    ]
