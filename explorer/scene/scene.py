"""The document. A run is a pure function of it, and every change to it makes a new one."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset, Task, class_values
from explorer.data.errors import InputError
from explorer.data.split import deal
from explorer.learn import recipe
from explorer.learn.model import Model, State, Trait
from explorer.learn.models import model_named
from explorer.learn.settings import Choice, Group, Setting, Settings, Value
from explorer.scene.data_settings import DATA_SETTINGS, STRETCH
from explorer.scene.view import DATA_CAMERA, View

MAX_PINS = 4
MAX_SEED = 2**32 - 1


@dataclass(frozen=True, eq=False)
class Resume:
    """Where training stood when an edit came. The timeline begins here."""

    step: int
    state: State


class Pin(NamedTuple):
    """A run kept for comparison. It is always trained on the scene's present points."""

    model: str
    chosen: Mapping[str, Value]
    seed: int
    start: tuple[float, ...] | None


class Scales(Enum):
    """Which lengths the data view's two axes show alike."""

    FREE = auto()
    DATA = auto()
    STANDARDIZED = auto()


@dataclass(frozen=True, eq=False)
class Scene:
    data: Dataset
    model: str
    chosen: Mapping[str, Value] = field(default_factory=dict)  # settings that are not defaults
    seed: int = 0
    start: tuple[float, ...] | None = None  # weights set by hand
    resume: Resume | None = None
    step: int | None = None  # None is the end of the run
    pins: tuple[Pin, ...] = ()
    view: View = field(default_factory=View)

    @property
    def X(self) -> Floats:
        """A copy of the inputs, for Python callers."""
        return self.data.x.copy()

    @property
    def t(self) -> Any:
        """A copy of the targets: numbers, or each point's class by name. None without any."""
        if self.data.task is Task.REGRESS:
            return self.data.t.copy()
        if self.data.task is Task.PROJECT and not self.data.labels.any():
            return None
        return class_values(self.data.class_names)[self.data.labels]

    @property
    def kind(self) -> type[Model]:
        return model_named(self.model)

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.data, (*DATA_SETTINGS, *self.kind.declared), self.chosen)

    def has(self, trait: Trait) -> bool:
        return trait in self.kind.traits

    @property
    def is_iterative(self) -> bool:
        return self.has(Trait.STEPS) and recipe.is_iterative(self.settings)

    @property
    def has_timeline(self) -> bool:
        """A direct solution has one only where it goes from weights set by hand."""
        return self.is_iterative or (self.has(Trait.STEPS) and self.start is not None)

    @property
    def is_flat(self) -> bool:
        """The data view shows the whole input space, so a boundary drawn there is the model's."""
        return self.data.dimensions <= (1 if self.data.task is Task.REGRESS else 2)

    @property
    def is_planar(self) -> bool:
        """The data view's two axes are the two inputs."""
        return self.is_flat and self.data.dimensions == 2

    @property
    def scales(self) -> Scales:
        if self.data.task is Task.REGRESS or self.data.dimensions == 1:
            return Scales.FREE
        if self.view.components:
            return Scales.DATA
        if self.has(Trait.DISTANCES):
            return Scales.STANDARDIZED if self.settings[recipe.STANDARDIZE] else Scales.DATA
        return Scales.FREE if self.data.from_table else Scales.DATA

    def problem_key(self) -> Hashable:
        """Equal for scenes that minimize the same thing, however they go about it."""
        declared = self.settings.declared
        posed = [item for item in self.chosen.items() if declared[item[0]].group != Group.OPTIMIZER]
        return self.data, self.model, frozenset(posed)

    def run_key(self) -> Hashable:
        """Equal for scenes whose runs are the same."""
        settings = frozenset(self.chosen.items())
        return self.data, self.model, settings, self.seed, self.start, self.resume

    def content_key(self) -> Hashable:
        """Equal for scenes that differ only in their step and view."""
        return self.run_key(), tuple(pinned.run_key() for pinned in self.pinned_scenes)

    def setting(self, key: str) -> Setting[Any]:
        if key not in self.settings.declared:
            keys = ", ".join(self.settings.declared)
            raise InputError(f"{self.model} has no setting “{key}”. Its settings are {keys}.")
        return self.settings.declared[key]

    def with_setting(self, key: str, value: object) -> Scene:
        """Changes one setting. A later choice in the recipe that no longer fits gives way."""
        return self._with_raw_setting(key, value)._repaired()

    def configured(self, values: Mapping[str, object]) -> Scene:
        """Changes several settings, and refuses any that make no sense together."""
        scene = self
        for key, value in values.items():
            scene = scene._with_raw_setting(key, value)
        if objections := scene._objections():
            raise InputError(next(iter(objections.values())))
        return scene

    def _with_raw_setting(self, key: str, raw: object) -> Scene:
        setting = self.setting(key)
        value = setting.parse(raw)
        if setting not in DATA_SETTINGS:
            scene = replace(self, chosen={**self.chosen, key: value})
        elif setting.applies(self.settings) or setting is STRETCH:
            scene = self.edited(DATA_SETTINGS[setting](self.data, value, self.seed))
        else:
            raise InputError(f"{key} does not apply to this data. {setting.help}")
        if setting.restarts:
            # Weights set by hand mean the same under another loss, but not on other features.
            scene = replace(
                scene, resume=None, start=self.start if setting.group is Group.LOSS else None
            )
        return scene._aimed_after(self)

    def _objections(self) -> dict[str, str]:
        settings = self.settings
        return {
            setting.key: objection
            for setting in settings.declared.values()
            if isinstance(setting, Choice)
            and (objection := setting.objection(settings[setting], settings))
        }

    def _repaired(self) -> Scene:
        unfit = self._objections()
        scene = replace(self, chosen={k: v for k, v in self.chosen.items() if k not in unfit})
        return scene if scene.is_iterative else replace(scene, resume=None)

    def _aimed_after(self, earlier: Scene) -> Scene:
        """Lets go of the cameras that no longer look at the same space."""
        cameras = dict(self.view.cameras)
        if self.weights_key() != earlier.weights_key():
            cameras = {key: camera for key, camera in cameras.items() if key == DATA_CAMERA}
        if (self.scales, self.data.stretch) != (earlier.scales, earlier.data.stretch):
            cameras.pop(DATA_CAMERA, None)
        return self.viewed(cameras=cameras)

    def weights_key(self) -> Hashable:
        """Equal for scenes whose weights multiply the same features."""
        features: tuple[Setting[Any], ...] = (recipe.DEGREE, recipe.BIAS, recipe.STANDARDIZE)
        values = tuple(self.settings[setting] for setting in features)
        return self.has(Trait.LINE), self.data.task, self.data.feature_names, values

    def with_model(self, name: str) -> Scene:
        """Keeps the settings that the new model shares, bar a learning rate tuned for the old."""
        kept: dict[str, Value] = {}
        for setting in model_named(name).declared:
            if setting.key in self.chosen and setting is not recipe.LEARNING_RATE:
                value = self.chosen[setting.key]
                if not isinstance(setting, Choice) or value in setting.options:
                    kept[setting.key] = value
        scene = replace(self, model=name, chosen=kept, start=None, resume=None)
        return scene._repaired()._aimed_after(self).viewed(angle=None)

    def with_seed(self, seed: int) -> Scene:
        if not isinstance(seed, Integral) or not 0 <= seed <= MAX_SEED:
            raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED}.")
        data = deal(self.data, self.data.split, seed)
        return replace(self, data=data, seed=int(seed), start=None, resume=None)

    def with_start(self, weights: Any) -> Scene:
        return replace(self, start=tuple(map(float, weights)), resume=None, step=0)

    def edited(self, data: Dataset) -> Scene:
        """The same dataset after an edit. Weights can't carry over when a class comes or goes."""
        present = [np.flatnonzero(side.class_counts).tolist() for side in (data, self.data)]
        return replace(self, data=data, resume=self.resume if present[0] == present[1] else None)

    def viewed(self, **changes: Any) -> Scene:
        return replace(self, view=replace(self.view, **changes))

    def pinned(self) -> Scene:
        """Keeps the present run for comparison. The oldest pin makes way for a fifth."""
        pin = Pin(self.model, self.chosen, self.seed, self.start)
        pins = (*(other for other in self.pins if other != pin), pin)
        return replace(self, pins=pins[-MAX_PINS:], resume=None)

    def unpinned(self, index: int) -> Scene:
        return replace(self, pins=self.pins[:index] + self.pins[index + 1 :])

    @cached_property
    def pinned_scenes(self) -> tuple[Scene, ...]:
        return tuple(Scene(self.data, *pin) for pin in self.pins)
