"""Runs a scene to its step at once, and gives what `fit` prints."""

import math
from typing import Any

import numpy as np

from explorer.data.dataset import Role, Task
from explorer.data.errors import InputError
from explorer.data.tables.choose import dataset_like
from explorer.data.tables.table import Table
from explorer.engine.moment import Standing
from explorer.engine.run import END, Run
from explorer.learn.descent import Descent
from explorer.learn.metrics import METRIC_NAMES, accuracy, metric, mse
from explorer.learn.model import NoResult, Outcome, Status, TooLarge, Trait
from explorer.learn.recipe import LEARNING_RATE
from explorer.scene.scene import Scene


def run_to(scene: Scene, step: int | None = None) -> Standing:
    """The scene's run at that step, or at its end."""
    run, goal = Run(scene), END if step is None else step
    run.extend(goal)
    if isinstance(run.problem, TooLarge):
        raise run.problem
    position = run.position(goal)
    assert position is not None
    return Standing(run, position)


@np.errstate(all="ignore")
def result(end: Standing, queries: Table | None = None) -> dict[str, Any]:
    """Of a run that has stopped, with predictions for `queries`. Holds only what JSON can."""
    data = end.run.scene.data
    printed: dict[str, Any] = {"rows": len(data), "skipped_rows": data.skipped_rows}
    if data.task is Task.CLASSIFY:
        printed["classes"] = [
            n for n, c in zip(data.class_names, data.class_counts, strict=True) if c
        ]
    outcome, learned = end.run.outcome(), {}
    if not end.run.problem:
        try:
            learned = _learned(end)
            outcome = Outcome(outcome.status, outcome.sentences + end.model.remarks())
        except NoResult as problem:
            outcome = Outcome(Status.NO_RESULT, [str(problem)])
    if queries is not None and end.has_answer and outcome.status is not Status.NO_RESULT:
        learned["predicted"] = _predictions(end, queries)
    message = " ".join([*outcome.sentences, *data.notes])
    printed |= {"status": outcome.status.value, "steps": end.step, "message": message}
    return {key: _finite(value) for key, value in (printed | learned).items()}


def _predictions(end: Standing, table: Table) -> dict[str, Any]:
    """For each row of another table, with how good they are where it has the target."""
    data, model = end.run.scene.data, end.model
    x, targets = dataset_like(table, data)
    whole = np.isfinite(x.sum(axis=1))  # a row that lacks a feature gets no answer
    stretched = x[whole] * np.append(data.stretch, np.ones(x.shape[1] - 1))
    try:
        values: Any = model.predict(end.state, stretched) if whole.any() else np.zeros(0)
    except NoResult as problem:
        raise InputError(str(problem)) from None
    classify = data.task is Task.CLASSIFY
    answers = iter([data.class_names[v] for v in values] if classify else values.tolist())
    printed: dict[str, Any] = {"values": [next(answers) if has else None for has in whole]}
    if targets is not None and (known := ~np.isnan(targets[whole])).any():
        score = accuracy if classify else mse
        printed[METRIC_NAMES[data.task]] = score(values[known], targets[whole][known])
    return printed


def _learned(end: Standing) -> dict[str, Any]:
    model, state = end.model, end.state
    learned = model.results(state)
    if not end.has_answer:
        return {key: value for key, value in learned.items() if key not in ("weights", "bias")}
    if isinstance(model, Descent):
        learned |= {"cost": model.cost(state, Role.TRAIN), "penalty": model.penalty_paid(state)}
        if LEARNING_RATE in model.settings.applicable():
            learned["learning_rate"] = model.rate
    if Trait.CLUSTERS in model.traits:
        learned["clusters"] = len(set(model.clusters(state).tolist()) - {-1})
    for role in Role:
        if len(model.data.rows(role)) and not math.isnan(score := metric(model, state, role)):
            learned[role.name.lower()] = {METRIC_NAMES[model.task]: score}
    return learned


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_finite(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
