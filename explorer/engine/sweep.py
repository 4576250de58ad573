"""Training and validation error across the range of one setting."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Dataset, Role, Task
from explorer.engine.run import END, Run
from explorer.engine.shapes import sample
from explorer.learn import recipe
from explorer.learn.metrics import accuracy, mse
from explorer.learn.model import Status
from explorer.learn.models.knn import K, Knn
from explorer.learn.settings import Number
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay

ROLES = (Role.TRAIN, Role.VALIDATION)
MOST_STEPS, MOST_QUERIES = 10_000, 2000
SMALL_K = 15  # every k up to this is tried
PAIRS_AT_ONCE = 10_000  # queries × k


class Trial(NamedTuple):
    value: float
    train: float  # the error rate or the mse; NaN where there is no result
    validation: float


def tunable(scene: Scene) -> list[Number[Any]]:
    applicable = scene.settings.applicable()
    penalty = (
        recipe.L1 if scene.settings[recipe.L1] and not scene.settings[recipe.L2] else recipe.L2
    )
    return [setting for setting in (K, recipe.DEGREE, penalty) if setting in applicable]


def tuned_setting(scene: Scene) -> Number[Any]:
    return tunable(scene)[-1 if Overlay.TUNE_PENALTY in scene.view.overlays else 0]


def sweep_values(scene: Scene, setting: Number[Any]) -> list[float]:
    if setting is K:
        most = min(len(scene.data.rows(Role.TRAIN)), 1000)
        spread = np.geomspace(1, most, 28).round().astype(int).tolist()
        return sorted({*range(1, min(most, SMALL_K) + 1), *spread})
    if setting is recipe.DEGREE:
        return list(range(16))
    return [float(f"{10 ** (power / 2):.1g}") for power in range(-12, 3)]


def untuned(scene: Scene, setting: Number[Any]) -> Scene:
    """What all the sweep's runs have in common."""
    chosen = {key: value for key, value in scene.chosen.items() if key != setting.key}
    start = None if setting.restarts else scene.start
    return replace(scene, chosen=chosen, start=start, resume=None, pins=())


def finished(scene: Scene) -> Generator[None, None, Run]:
    """The scene's run, trained a slice at a time to its end or to MOST_STEPS."""
    run = Run(scene)
    while not run.knows(MOST_STEPS if scene.is_iterative else END):
        run.extend(MOST_STEPS, perf_counter() + 0.003)
        yield None
    return run


def trials_by_training(scene: Scene, setting: Number[Any]) -> Iterator[list[Trial] | None]:
    """Each is the very run that adopting its value would give."""
    for value in sweep_values(scene, setting):
        run = yield from finished(scene.with_setting(setting.key, value))
        yield [Trial(value, *(_final_error(run, role) for role in ROLES))]


def _final_error(run: Run, role: Role) -> float:
    rows = run.scene.data.rows(role)
    if run.status in (Status.NO_RESULT, Status.DIVERGED) or not len(rows):
        return np.nan
    return _error(run.scene.data, rows, run.model.predict_role(run.head.state, role))


def _error(data: Dataset, rows: Ints, predicted: Any) -> float:
    if data.task is Task.CLASSIFY:
        return 1 - accuracy(predicted, data.labels[rows])
    return mse(predicted, data.t[rows])


def trials_by_voting(model: Knn, ks: Sequence[float]) -> Iterator[list[Trial] | None]:
    """The small k come first, since they are quick."""
    small, large = [int(k) for k in ks if k <= SMALL_K], [int(k) for k in ks if k > SMALL_K]
    for group in filter(None, (small, large)):
        train = yield from _voting_errors(model, group, Role.TRAIN)
        validation = yield from _voting_errors(model, group, Role.VALIDATION)
        yield list(map(Trial, group, train, validation))


def _voting_errors(model: Knn, ks: list[int], role: Role) -> Generator[None, None, Floats]:
    """The neighbours are found once for all these k: a smaller k just hears fewer of them."""
    data, rows = model.data, model.data.rows(role)
    if not len(rows):
        return np.full(len(ks), np.nan)
    rows = rows[sample(len(rows), MOST_QUERIES)]
    totals = np.zeros(len(ks))
    for part in np.array_split(rows, min(len(rows), 1 + len(rows) * ks[-1] // PAIRS_AT_ONCE)):
        distances, near = model.nearest(data.x[part], ks[-1])
        votes = (model.vote(distances[:, :k], near[:, :k]) for k in ks)
        totals += [_error(data, part, predicted) * len(part) for predicted in votes]
        yield None
    return totals / len(rows)
