"""Training and validation error across the range of one setting."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from explorer.data.dataset import Role, Task
from explorer.engine.run import END, Run
from explorer.engine.shapes import sample
from explorer.learn import recipe
from explorer.learn.metrics import accuracy, metric, mse
from explorer.learn.model import Status
from explorer.learn.models.knn import K, Knn
from explorer.learn.settings import Number
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay

ROLES = (Role.TRAIN, Role.VALIDATION)
MOST_STEPS, MOST_QUERIES = 10_000, 2000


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
        return sorted({*range(1, min(most, 15) + 1), *spread})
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


def trials_by_training(scene: Scene, setting: Number[Any]) -> Iterator[Trial | None]:
    """Each is the very run that adopting its value would give."""
    for value in sweep_values(scene, setting):
        run = yield from finished(scene.with_setting(setting.key, value))
        errors = [np.nan, np.nan]
        for role in ROLES:
            if run.status not in (Status.NO_RESULT, Status.DIVERGED) and len(scene.data.rows(role)):
                score = metric(run.model, run.head.state, role)
                errors[role] = 1 - score if scene.data.task is Task.CLASSIFY else score
        yield Trial(value, *errors)


def trials_by_voting(model: Knn, ks: Sequence[float]) -> Iterator[Trial | None]:
    """The neighbours are found once for many k: a smaller k just hears fewer of them."""
    data = model.data
    chosen = [data.rows(role)[sample(len(data.rows(role)), MOST_QUERIES)] for role in ROLES]
    for group in ([k for k in ks if k <= 15], [k for k in ks if k > 15]):
        if not group:
            continue
        errors = np.zeros((len(group), len(ROLES)))
        for role, rows in enumerate(chosen):
            for part in np.array_split(rows, 1 + len(rows) * int(group[-1]) // 10_000):
                distances, near = model.nearest(data.x[part], int(group[-1]))
                for index, k in enumerate(map(int, group if len(part) else [])):
                    said = model.vote(distances[:, :k], near[:, :k])
                    is_class = data.task is Task.CLASSIFY
                    error = (
                        1 - accuracy(said, data.labels[part])
                        if is_class
                        else mse(said, data.t[part])
                    )
                    errors[index, role] += error * len(part)
                yield None
        errors /= [len(rows) or np.nan for rows in chosen]
        yield from (Trial(k, *row) for k, row in zip(group, errors, strict=True))
