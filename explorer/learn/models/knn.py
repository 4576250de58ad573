"""k nearest neighbours: nothing is trained, and the closest training points vote."""

from typing import Any

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Role, Task
from explorer.learn.features import Scaler
from explorer.learn.model import Model, State, Trait
from explorer.learn.neighbours import Neighbours, average, vote_weights, winners
from explorer.learn.recipe import STANDARDIZE
from explorer.learn.settings import Choice, Group, Number, Settings
from explorer.learn.words import counted

NORM_ORDERS = {"l2": 2.0, "l1": 1.0, "linf": np.inf}
PAIRS_AT_ONCE = 1_000_000  # queries × k, which bounds the memory

K: Number[int] = Number(
    key="k",
    label="Neighbours",
    symbol="k",
    group=Group.MODEL,
    help="How many of the nearest training points have a say.",
    default=5,
    low=1,
    high=1e6,
    slider=lambda settings: (1, min(max(len(settings.data.rows(Role.TRAIN)), 10), 500)),
    logarithmic=True,
    whole=True,
)
DISTANCE = Choice(
    key="distance",
    label="Distance",
    group=Group.MODEL,
    help="How far apart two points are: in a straight line, along the axes, or on the worst axis.",
    options={"l2": "Euclidean (L2)", "l1": "Manhattan (L1)", "linf": "Largest gap (L∞)"},
    default="l2",
)
WEIGHTS = Choice(
    key="weights",
    label="Votes",
    group=Group.MODEL,
    help="Whether every neighbour counts the same, or by 1 / distance.",
    options={"uniform": "Equal", "distance": "By 1 / distance"},
    default="uniform",
)


class Knn(Model):
    title = "k nearest neighbours"
    traits = frozenset({Trait.NEIGHBOURS, Trait.DISTANCES})
    declared = (STANDARDIZE, K, DISTANCE, WEIGHTS)

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.k = min(settings[K], len(self.train))
        self.by_distance = settings[WEIGHTS] == "distance"
        self.scaler = Scaler.fit(self.x, settings[STANDARDIZE])
        targets = self.data.labels if self.task is Task.CLASSIFY else self.data.t
        order = NORM_ORDERS[settings[DISTANCE]]
        self.neighbours = Neighbours(self.scaler.apply(self.x), targets[self.train], order)
        self.point_work = 100 * self.k * self.data.dimensions

    @property
    def rule_of_thumb(self) -> float:
        return float(len(self.train) ** (2 / (2 + self.data.dimensions)))

    def nearest(self, x: Floats, k: int) -> tuple[Floats, Ints]:
        """Distances and training points, nearest first."""
        return self.neighbours.nearest(self.scaler.apply(x), k)

    def vote(self, distances: Floats, rows: Ints) -> Any:
        targets, weights = self.neighbours.targets[rows], vote_weights(distances, self.by_distance)
        if self.task is Task.CLASSIFY:
            return winners(targets, weights, len(self.data.class_names))
        return average(targets, weights)

    def predict(self, state: State, x: Floats) -> Any:
        parts = np.array_split(x, 1 + len(x) * self.k // PAIRS_AT_ONCE)
        return np.concatenate([self.vote(*self.nearest(part, self.k)) for part in parts])

    def remarks(self) -> list[str]:
        if self.settings[K] > self.k:
            everyone = counted(self.k, "training point")
            return [f"k = {self.settings[K]} is more than the {everyone}, so all of them are used."]
        if self.task is Task.CLASSIFY and np.ptp(self.neighbours.targets) == 0:
            return ["One class wins everywhere. Pick another class, and add some of its points."]
        return []


class KnnClassifier(Knn):
    name = "knn"
    task = Task.CLASSIFY


class KnnRegression(Knn):
    name = "knn-regression"
    task = Task.REGRESS
