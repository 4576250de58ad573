"""Deals points into training, validation and test sets."""

from dataclasses import replace

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Dataset, Role, Split, Task


def deal(data: Dataset, split: Split, seed: int) -> Dataset:
    """A fresh seeded split, class by class. Roles set by hand are kept."""
    rng = np.random.default_rng([seed, len(Role)])
    strata = _strata(data.task, data.labels)
    roles = data.roles.copy()
    for stratum in np.flatnonzero(np.bincount(strata)):
        members = np.flatnonzero((strata == stratum) & ~data.role_by_hand)
        roles[rng.permutation(members)] = np.repeat(list(Role), _shares(len(members), split))
    return replace(data, split=split, roles=roles)


def roles_for_new_points(data: Dataset, label: int, count: int) -> Ints:
    """Each new point joins the set that is furthest below its share, so no other point moves."""
    peers = data.roles[data.labels == label] if data.task is Task.CLASSIFY else data.roles
    held = np.bincount(peers, minlength=len(Role))
    roles = np.zeros(count, np.int8)
    for index in range(count):
        roles[index] = _neediest(held, _fractions(data.split) * (held.sum() + 1))
        held[roles[index]] += 1
    return roles


def _shares(count: int, split: Split) -> Ints:
    wanted = _fractions(split) * count
    held: Ints = np.floor(wanted + 1e-9).astype(np.intp)
    while held.sum() < count:
        held[_neediest(held, wanted)] += 1
    return held


def _neediest(held: Ints, wanted: Floats) -> int:
    if held[Role.TRAIN] == 0:
        return Role.TRAIN
    return int(np.argmax(np.where(wanted > 0, wanted - held, -np.inf)))


def _fractions(split: Split) -> Floats:
    result: Floats = np.array(split) / 100
    return result


def _strata(task: Task, labels: Ints) -> Ints:
    return labels if task is Task.CLASSIFY else np.zeros_like(labels)
