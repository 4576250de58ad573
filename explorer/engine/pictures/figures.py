"""The numbers and sentences that stand around the data view."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role, Task
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.projection import turned_direction
from explorer.engine.pictures.roles import ROLE_TITLES
from explorer.engine.shapes import Phrase
from explorer.learn.descent import Descent
from explorer.learn.features import expand, monomials
from explorer.learn.linear import Linear
from explorer.learn.metrics import metric
from explorer.learn.model import Outcome, Trait
from explorer.learn.models.pca import Pca
from explorer.learn.words import figure, monomial_name, percent, polynomial

T = TypeVar("T")
METRIC_TITLES = {
    Task.CLASSIFY: "accuracy",
    Task.REGRESS: "mse",
    Task.PROJECT: "reconstruction error",
}
MOST_TERMS = 28


class Numbers(NamedTuple):
    metrics: dict[Role, float]
    cost: float  # NaN where the model has none
    penalty: float
    trend: str
    equation: str
    phrases: list[Phrase]


@dataclass(frozen=True)
class Figures(Picture[Numbers]):
    def subject(self, moment: Moment) -> Hashable:
        now, roles = moment.now, tuple(moment.visible_roles())
        return now.run, now.step, now.at_end, roles, moment.scene.view.angle

    def make(self, moment: Moment) -> Iterator[Numbers]:
        now = moment.now
        model, state, records = now.model, now.state, now.records()
        metrics = {role: _metric(now, role) for role in moment.visible_roles()}
        cost = records[-1].cost if records[-1].step == now.step else model.cost(state, Role.TRAIN)
        penalty = model.penalty_paid(state)
        named = _named_metrics(moment, metrics) + _named_costs(moment, cost, penalty)
        trend = "" if now.at_end else model.trend(state, records)
        written = equation(now) if moment.scene.has(Trait.LINE) else ""
        yield Numbers(metrics, cost, penalty, trend, written, _in_a_row(named))


def _metric(now: Standing, role: Role) -> float:
    predicted = None if now.model.task is Task.PROJECT else now.predictions(role)
    return metric(now.model, now.state, role, predicted)


def _named_metrics(moment: Moment, metrics: dict[Role, float]) -> list[tuple[str, str]]:
    """Only the first says what is measured."""
    task = moment.data.task
    named: list[tuple[str, str]] = []
    for role, score in metrics.items():
        if not math.isnan(score):
            name = ROLE_TITLES[role] if named else f"{ROLE_TITLES[role]} {METRIC_TITLES[task]}"
            named.append((name, percent(score) if task is Task.CLASSIFY else _error(moment, score)))
    return named


def _named_costs(moment: Moment, cost: float, penalty: float) -> list[tuple[str, str]]:
    model, costs = moment.now.model, {}
    if isinstance(model, Descent) and model.cost_name == Descent.cost_name:
        costs["cost J"] = cost
        if model.penalty.active:
            costs |= {"λR": penalty, "J + λR": cost + penalty}
    if isinstance(model, Pca) and (turned := turned_direction(moment)) is not None:
        costs["your line’s"] = float(model.error_along(turned)[0])
    return [(name, _error(moment, value)) for name, value in costs.items()]


def _error(moment: Moment, value: float) -> str:
    """An exact fit leaves only rounding, whose digits mean nothing."""
    model = moment.now.model
    is_rounding = isinstance(model, Descent) and 0 < value < 1e-20 * model.target_size**2
    return "≈ 0" if is_rounding and model.task is Task.REGRESS else figure(value)


def _in_a_row(named: list[tuple[str, str]]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for name, value in named:
        separator = "  ·  " if phrases else ""
        phrases += [Phrase(f"{separator}{name} "), Phrase(value, "ink", bold=True)]
    return phrases


def equation(standing: Standing) -> str:
    """In the data's units, with as many digits as its terms lose by cancelling."""
    model = standing.model_as(Linear)
    terms = monomials(model.data.dimensions, model.features.degree)
    if len(terms) > MOST_TERMS:
        return ""
    x = model.x[:: max(1, len(model.x) // 50)]
    swing = float(np.ptp(model.scores(standing.state, x))) or math.inf
    names = list(model.data.feature_names)

    def written_about(centre: Floats) -> tuple[Floats, float]:
        coefficients = model.coefficients(standing.state, centre)[0]
        sizes = np.abs(expand(x - centre, model.features.degree)[:, 1:] * coefficients[1:])
        return coefficients, float(sizes.sum(axis=1).max()) / swing

    coefficients, cancelling = written_about(np.zeros(len(names)))
    if cancelling > 100:
        centre = np.array([_round_middle(column) for column in x.T])
        coefficients, cancelling = written_about(centre)
        names = [
            f"({name} {'−' if c > 0 else '+'} {abs(c):.15g})" if c else name
            for name, c in zip(names, centre, strict=True)
        ]
    digits = int(np.clip(4 + np.log10(np.nan_to_num(cancelling) + 1e-9), 4, 15))
    pairs = zip(coefficients, (monomial_name(term, names) for term in terms), strict=True)
    return ("y = " if model.task is Task.REGRESS else "z = ") + polynomial(pairs, digits)


def _round_middle(column: Floats) -> float:
    spread = float(np.ptp(column)) or abs(float(column[0])) or 1.0
    return round(float(column.mean()), 1 - math.floor(math.log10(spread)))


@dataclass(frozen=True)
class Afterword(Picture[T]):
    """Something to say once the run is at its end."""

    follows = Follows.RUN

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and moment.now.at_end

    def is_heavy(self, moment: Moment) -> bool:
        return True


@dataclass(frozen=True)
class Remarks(Afterword[list[str]]):
    """What to know about the result."""

    def make(self, moment: Moment) -> Iterator[list[str]]:
        yield moment.now.model.remarks()


@dataclass(frozen=True)
class Ending(Afterword[Outcome]):
    """Why the run stopped."""

    def make(self, moment: Moment) -> Iterator[Outcome]:
        yield moment.now.run.outcome()


class Rates(NamedTuple):
    automatic: float
    limit: float | None


@dataclass(frozen=True)
class LearningRates(Picture[Rates]):
    follows = Follows.RUN

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and isinstance(moment.now.model, Descent)

    def make(self, moment: Moment) -> Iterator[Rates]:
        model = moment.now.model_as(Descent)
        yield Rates(model.auto_rate, model.stability_limit)
