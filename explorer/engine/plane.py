"""The two axes of the data view, and how points map onto them and back."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset, Role, Task
from explorer.learn.models.pca import PrincipalAxes, principal_axes
from explorer.learn.recipe import STANDARDIZE
from explorer.scene.scene import Scene


class Plane:
    """Two columns; or a column and the target; or the only column, along a horizontal line."""

    def __init__(self, data: Dataset, axes: tuple[int, int]) -> None:
        self.data = data
        self.has_target = data.task is Task.REGRESS
        shown = 1 if self.has_target or data.dimensions == 1 else 2
        self.columns = [min(axis, data.dimensions - 1) for axis in axes[:shown]]

    @property
    def names(self) -> tuple[str, str]:
        names = [self.data.feature_names[column] for column in self.columns]
        names.append(self.data.target_name if self.has_target else "")
        return names[0], names[1]

    def place(self, x: Floats, t: Floats | None = None) -> Floats:
        """Where these inputs, with these targets if it is a regression, are drawn."""
        xy = np.zeros((len(x), 2), order="F")
        for axis, column in enumerate(self.columns):
            xy[:, axis] = x[:, column]
        if self.has_target and t is not None:
            xy[:, 1] = t
        return xy

    def places(self, data: Dataset) -> Floats:
        return self.place(data.x, data.values)

    def inputs_at(self, xy: Floats) -> Floats:
        """Columns that are not shown take their mean."""
        hidden = len(self.columns) < self.data.dimensions and len(self.data)
        x = np.empty((len(xy), self.data.dimensions), order="F")
        x[:] = self.data.x.mean(axis=0) if hidden else 0
        for axis, column in enumerate(self.columns):
            x[:, column] = xy[:, axis]
        return x

    def shift(self, by: Floats) -> tuple[Floats, float]:
        """What a drag across the plane adds to a point's inputs and to its target."""
        shift = np.zeros(self.data.dimensions)
        shift[self.columns] = by[: len(self.columns)]
        return shift, float(by[1]) if self.has_target else 0.0


class ComponentPlane(Plane):
    """Two principal components."""

    def __init__(self, data: Dataset, axes: tuple[int, int], principal: PrincipalAxes) -> None:
        super().__init__(data, axes)
        self.principal, self.basis = principal, principal.directions[self.columns]

    @property
    def names(self) -> tuple[str, str]:
        return f"component {self.columns[0] + 1}", f"component {self.columns[1] + 1}"

    def place(self, x: Floats, t: Floats | None = None) -> Floats:
        return self.principal.centred(x) @ self.basis.T

    def inputs_at(self, xy: Floats) -> Floats:
        return self.principal.restored(xy @ self.basis)

    def shift(self, by: Floats) -> tuple[Floats, float]:
        return by @ self.basis * self.principal.scaler.unit, 0.0


def bearing_camera(component: int) -> str:
    return f"component-{component + 1}"


def stage_key(scene: Scene) -> Hashable:
    view = scene.view
    return scene.data, view.axes, view.components, scene.settings[STANDARDIZE], scene.scales


class Stage:
    """A scene's points on its plane. Each part is worked out when first needed."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.key = scene, stage_key(scene)

    @cached_property
    def principal(self) -> PrincipalAxes:
        """An axis keeps the direction in which it was last shown, so an edit never mirrors it."""
        axes = principal_axes(self.scene.data, self.scene.settings[STANDARDIZE])
        directions = axes.directions.copy()
        for index, direction in enumerate(directions):
            shown = self.scene.view.cameras.get(bearing_camera(index), ())
            if len(shown) == len(direction) and direction @ shown < 0:
                direction *= -1
        return axes._replace(directions=directions)

    @cached_property
    def plane(self) -> Plane:
        data, view = self.scene.data, self.scene.view
        can_turn = data.task is not Task.REGRESS and not self.scene.is_flat
        if view.components and can_turn and len(data.rows(Role.TRAIN)):
            return ComponentPlane(data, view.axes, self.principal)
        return Plane(data, (0, 1) if self.scene.is_flat else view.axes)

    @cached_property
    def xy(self) -> Floats:
        return self.plane.places(self.scene.data)
