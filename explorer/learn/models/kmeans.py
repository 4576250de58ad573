"""k-means by Lloyd's algorithm, a half-step at a time: assign the points, then move the centres."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Role, Task
from explorer.learn import recipe
from explorer.learn.blocks import blocks
from explorer.learn.features import Scaler
from explorer.learn.model import (
    Model,
    Move,
    Outcome,
    Record,
    Shade,
    State,
    Status,
    Trait,
    shade_by_scores,
)
from explorer.learn.settings import Group, Number, Settings
from explorer.learn.words import counted

CLUSTERS: Number[int] = Number(
    key="clusters",
    label="Clusters",
    symbol="K",
    group=Group.MODEL,
    help="How many centres stand in for the points.",
    default=3,
    low=1,
    high=100,
    slider=(1, 10),
    whole=True,
    restarts=True,
)


def squared_distances(points: Floats, centres: Floats) -> Floats:
    """A row per point and a column per centre."""
    table = np.empty((len(centres), len(points)))
    for rows in blocks(points):
        columns = np.ascontiguousarray(points[rows].T)
        for centre, distances in zip(centres, table, strict=True):
            gaps = columns - centre[:, None]
            np.einsum("ij,ij->j", gaps, gaps, out=distances[rows])
    return table.T


def nearest_centres(points: Floats, centres: Floats) -> Ints:
    """The first of the nearest. A running minimum is several times as quick as argmin here."""
    least, *others = squared_distances(points, centres).T
    clusters = np.zeros(len(points), np.int8)
    for cluster, distances in enumerate(others, start=1):
        np.maximum(clusters, (distances < least) * np.int8(cluster), out=clusters)
        np.minimum(least, distances, out=least)
    return clusters.astype(np.intp)


class KMeans(Model):
    """The weights are the centres. The memory holds them as they were at the last assignment."""

    name = "kmeans"
    title = "k-means"
    task = Task.PROJECT
    traits = frozenset({Trait.STEPS, Trait.CLUSTERS, Trait.CENTRES, Trait.DISTANCES})
    declared = (recipe.STANDARDIZE, CLUSTERS, replace(recipe.STEPS, label="Most half-steps"))
    cost_name = "reconstruction error"

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.scaler = Scaler.fit(self.x, settings[recipe.STANDARDIZE])
        self.points = np.asfortranarray(self.scaler.apply(self.x))
        self.step_limit = settings[recipe.STEPS]
        self.point_work = 5 * settings[CLUSTERS] * self.data.dimensions
        self.step_work = len(self.points) * self.point_work
        self._first_centres = self._spread_out(settings[CLUSTERS])
        self._last_assignment: tuple[Floats, Ints] = (np.zeros(0), np.zeros(0, np.intp))

    def _spread_out(self, count: int) -> Floats:
        """k-means++: each centre is a point, drawn by its squared distance from those so far."""
        rng = np.random.default_rng(self.seed)
        chosen = [int(rng.integers(len(self.points)))]
        gaps = squared_distances(self.points, self.points[chosen])[:, 0]
        while len(chosen) < count and gaps.any():
            chosen.append(rng.choice(len(gaps), p=gaps / gaps.sum()))
            gaps = np.minimum(gaps, squared_distances(self.points, self.points[chosen[-1:]])[:, 0])
        return self.points[chosen]

    def centres(self, weights: Floats) -> Floats:
        return weights.reshape(-1, self.data.dimensions)

    def start(self) -> State:
        return State(self._first_centres.ravel())

    def adopt(self, state: State) -> State | None:
        shapes = {part.shape for part in (state.weights, *state.memory)}
        return (
            State(state.weights, state.memory) if shapes == {(self._first_centres.size,)} else None
        )

    def assigning_weights(self, state: State) -> Floats:
        return state.memory[0] if state.memory else state.weights

    def assignment(self, state: State) -> Ints:
        """Each training point's cluster."""
        weights = self.assigning_weights(state)
        known, clusters = self._last_assignment
        if known is not weights:
            clusters = nearest_centres(self.points, self.centres(weights))
            self._last_assignment = weights, clusters
        return clusters

    def clusters_of(self, state: State, x: Floats) -> Ints:
        centres = self.centres(self.assigning_weights(state))
        return nearest_centres(self.scaler.apply(x), centres)

    def _means(self, state: State) -> Floats:
        """A centre with no points stays where it is."""
        clusters, centres = self.assignment(state), self.centres(state.weights)
        sizes = np.bincount(clusters, minlength=len(centres))[:, None]
        sums = np.array([np.bincount(clusters, column, len(centres)) for column in self.points.T])
        return np.where(sizes > 0, sums.T / np.maximum(sizes, 1), centres).ravel()

    def step(self, state: State, number: int) -> State | None:
        if number % 2 or not state.memory:
            return State(state.weights, (state.weights,), Move(state.weights))
        means = self._means(state)
        if np.array_equal(means, state.weights):
            return None
        return State(means, state.memory, Move(state.weights))

    def clusters(self, state: State) -> Ints:
        if not state.memory:
            return super().clusters(state)
        all_train = len(self.train) == len(self.data)
        return self.assignment(state) if all_train else self.clusters_of(state, self.data.x)

    def predict(self, state: State, x: Floats) -> Floats:
        return self.scaler.undo(self.centres(state.weights))[self.clusters_of(state, x)]

    def shade(self, state: State, x: Floats) -> Shade | None:
        if not state.memory:
            return None
        centres = self.centres(self.assigning_weights(state))
        closeness = -squared_distances(self.scaler.apply(x), centres)
        return shade_by_scores(np.arange(len(centres)), closeness, None)

    def cost(self, state: State, role: Role) -> float:
        if role is Role.TRAIN:
            points, clusters = self.points, self.assignment(state)
        else:
            x = self.data.inputs(role)
            points, clusters = self.scaler.apply(x), self.clusters_of(state, x)
        centres = self.centres(state.weights).T
        gaps = (points[rows].T - centres.take(clusters[rows], axis=1) for rows in blocks(points))
        total = sum(float(np.vdot(gap, gap)) for gap in gaps)
        return total / len(points) if len(points) else float("nan")

    def conclude(self, status: Status, records: Sequence[Record]) -> Outcome:
        steps = counted(records[-1].step, "half-step")
        if status is not Status.CONVERGED:
            return Outcome(status, [f"Stopped at the limit of {steps}."])
        settled = f"Converged after {steps}: no point changed its cluster."
        return Outcome(status, [settled, "Another start may find a lower error."])

    def trend(self, state: State, records: Sequence[Record]) -> str:
        if state.move is None:
            return "These are the starting centres."
        if state.weights is state.move.before:
            return "Assign: each point has joined its nearest centre."
        return "Move: each centre has moved to the mean of its points."

    def remarks(self) -> list[str]:
        if len(self._first_centres) == self.settings[CLUSTERS]:
            return []
        places = counted(len(self._first_centres), "distinct place")
        return [
            f"The training points lie in only {places}, so there are no more centres than that."
        ]

    def results(self, state: State) -> dict[str, Any]:
        return {"centres": self.scaler.undo(self.centres(state.weights)).tolist()}
