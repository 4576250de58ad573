"""Principal components: the K directions that rebuild the points with the least squared error."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset, Role, Task
from explorer.learn.features import Scaler
from explorer.learn.least_squares import triangle_of
from explorer.learn.model import Model, State, Trait
from explorer.learn.recipe import STANDARDIZE
from explorer.learn.settings import Group, Number, Settings
from explorer.learn.words import counted

COMPONENTS: Number[int] = Number(
    key="components",
    label="Components",
    symbol="K",
    group=Group.MODEL,
    help="How many directions are kept. With none, every point is rebuilt as the mean.",
    default=lambda settings: 1 if settings.data.dimensions <= 2 else 2,
    default_rule="2, or 1 with up to two features",
    low=0,
    high=1000,
    slider=lambda settings: (0, settings.data.dimensions),
    whole=True,
)


class PrincipalAxes(NamedTuple):
    scaler: Scaler
    mean: Floats  # of the scaled training points
    directions: Floats  # one unit row per component, largest variance first
    variances: Floats

    def centred(self, x: Floats) -> Floats:
        return self.scaler.apply(x) - self.mean

    def restored(self, centred: Floats) -> Floats:
        return self.scaler.undo(centred + self.mean)

    def rebuild(self, x: Floats, directions: Floats) -> Floats:
        """Each point's nearest place on the flat through the mean along those directions."""
        return self.restored(self.centred(x) @ directions.T @ directions)

    @property
    def errors(self) -> Floats:
        """The reconstruction error for K = 0, 1, …: the variance that is left out."""
        return np.append(np.cumsum(self.variances[::-1])[::-1], 0.0)


@lru_cache(maxsize=2)
def principal_axes(data: Dataset, standardize: bool) -> PrincipalAxes:
    x = np.asfortranarray(data.inputs(Role.TRAIN))
    scaler = Scaler.fit(x, standardize)
    scaled = scaler.apply(x)
    mean = scaled[0] + (scaled - scaled[0]).mean(axis=0)  # exact where a column is constant
    # R has the singular values and directions of the tall matrix, and is small.
    _, singular, directions = np.linalg.svd(triangle_of(scaled - mean))
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
    variances = np.pad(singular**2 / len(x), (0, data.dimensions - len(singular)))
    return PrincipalAxes(scaler, mean, directions * np.sign(largest), variances)


class Pca(Model):
    name = "pca"
    title = "PCA"
    task = Task.PROJECT
    traits = frozenset({Trait.COMPONENTS, Trait.DISTANCES})
    declared = (STANDARDIZE, COMPONENTS)
    cost_name = "reconstruction error"

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.axes = principal_axes(self.data, settings[STANDARDIZE])
        self.kept = self.axes.directions[: settings[COMPONENTS]]
        self.point_work = self.data.dimensions * (2 * len(self.kept) + 5)

    def predict(self, state: State, x: Floats) -> Floats:
        return self.axes.rebuild(x, self.kept)

    def cost(self, state: State, role: Role) -> float:
        if role is Role.TRAIN:
            return float(self.axes.errors[len(self.kept)])
        centred = self.axes.centred(self.data.inputs(role))
        left_out = centred @ self.axes.directions[len(self.kept) :].T
        return float((left_out**2).sum() / len(centred)) if len(centred) else float("nan")

    def error_along(self, directions: Floats) -> Floats:
        """The error of keeping just one direction, for each of these unit rows."""
        kept = (directions @ self.axes.directions.T) ** 2 @ self.axes.variances
        result: Floats = np.maximum(self.axes.variances.sum() - kept, 0)
        return result

    def remarks(self) -> list[str]:
        if not self.axes.variances.any():
            return ["The points do not vary, so no direction is better than another. Add more."]
        if self.settings[COMPONENTS] > len(self.kept):
            return [f"The data has only {counted(len(self.kept), 'component')}; all are kept."]
        return []

    def results(self, state: State) -> dict[str, Any]:
        variances = self.axes.variances[: len(self.kept)]
        return {
            "variances": variances.tolist(),
            "variance_ratios": (variances / (self.axes.variances.sum() or 1.0)).tolist(),
            "components": self.kept.tolist(),
        }
