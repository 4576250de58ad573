"""One step of a scene: everything that a picture of it may ask about."""

from __future__ import annotations

from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

from explorer.data.dataset import Dataset, Role
from explorer.engine.plane import Stage
from explorer.engine.run import HEAVY_WORK, Position, Run
from explorer.learn.model import Model, Record, State, Trait
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay

M = TypeVar("M", bound=Model)


@dataclass(frozen=True, eq=False)
class Standing:
    """One run at one step."""

    run: Run
    position: Position
    _predictions: dict[Role, Any] = field(default_factory=dict)
    _lock: Lock = field(default_factory=Lock)

    @property
    def step(self) -> int:
        return self.position.step

    @property
    def state(self) -> State:
        return self.position.state

    @property
    def model(self) -> Model:
        return self.run.model

    def model_as(self, kind: type[M]) -> M:
        assert isinstance(self.model, kind)
        return self.model

    @property
    def at_end(self) -> bool:
        return self.run.status is not None and self.step == self.run.head.step

    @property
    def has_answer(self) -> bool:
        """False where a solver found none, so that the weights are only where it began."""
        scene = self.run.scene
        unsolved = scene.has(Trait.STEPS) and not scene.has_timeline and self.step == 0
        return not (self.run.problem or unsolved)

    def records(self) -> list[Record]:
        return self.run.history.until(self.step)

    def predictions(self, role: Role) -> Any:
        """Worked out once, for all the pictures that need them."""
        with self._lock:
            if role not in self._predictions:
                self._predictions[role] = self.model.predict_role(self.state, role)
            return self._predictions[role]


@dataclass(frozen=True, eq=False)
class Moment:
    scene: Scene
    stage: Stage
    standings: tuple[Standing, ...]  # the scene's run, then its pins; empty while being set up

    @property
    def data(self) -> Dataset:
        return self.scene.data

    @property
    def now(self) -> Standing:
        return self.standings[0]

    @property
    def has_model(self) -> bool:
        return bool(self.standings) and not self.now.run.problem

    @property
    def has_answer(self) -> bool:
        return self.has_model and self.now.has_answer

    @property
    def pins(self) -> list[tuple[str, Standing]]:
        """Each pinned run that has a result, with its ink."""
        pinned = enumerate(self.standings[1:])
        return [(f"pin{index}", pin) for index, pin in pinned if pin.has_answer]

    @property
    def large(self) -> bool:
        """Whether one pass over the points may be too long to make between two frames."""
        if self.data.x.size * 10 > HEAVY_WORK:
            return True
        runs = [standing.run for standing in self.standings if not standing.run.problem]
        return any(run.model.slow or run.pass_work > HEAVY_WORK for run in runs)

    def shows(self, overlay: Overlay) -> bool:
        return overlay in self.scene.view.overlays

    def visible_roles(self) -> list[Role]:
        """The roles that have points and whose results may be shown."""
        roles = [role for role in Role if role is not Role.TEST or self.shows(Overlay.TEST)]
        return [role for role in roles if len(self.data.rows(role))]
