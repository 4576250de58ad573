"""Keeps a scene's run and its pinned runs on one step."""

from collections.abc import Iterable
from time import perf_counter
from typing import NamedTuple

import numpy as np

from explorer.engine.history import COST, PENALTY, STEP
from explorer.engine.run import Position, Run
from explorer.scene.scene import Scene


class Progress(NamedTuple):
    step: int = 0
    first: int = 0
    last: int = 0  # where the runs end, or their step limit while that is unknown
    end_known: bool = False
    eventful: int = 1  # how many steps hold nearly all of the visible movement

    @property
    def finished(self) -> bool:
        return self.end_known and self.step >= self.last


class Timeline:
    def __init__(self, scene: Scene, reusable: Iterable[Run] = ()) -> None:
        self.key = scene.content_key()
        known = {run.scene.run_key(): run for run in reusable}
        self.runs: list[Run] = [
            known.setdefault(part.run_key(), Run(part)) for part in (scene, *scene.pinned_scenes)
        ]
        self.positions: tuple[Position, ...] | None = None  # all runs at one step, once there
        self._goal_reached: int | None = None

    @property
    def heavy(self) -> bool:
        return any(run.heavy for run in self.runs)

    def is_at(self, goal: int) -> bool:
        return self._goal_reached == goal

    def seek(self, goal: int, seconds: float, steadily: bool = False) -> None:
        """Moves `positions` as near to the goal as the time allows.

        `steadily` stops short only at round steps, so that the steps reached after each of a
        drag's edits are the same, and the picture does not shake.
        """
        deadline, asked = perf_counter() + seconds, goal
        if resume := self.runs[0].scene.resume:
            goal = max(goal, resume.step)  # the pins wait where the timeline begins
        while behind := [run for run in self.runs if not run.knows(run.step_for(goal))]:
            laggard = min(behind, key=lambda run: (run.built, run.head.step))
            share = min(deadline, perf_counter() + seconds / len(behind))
            laggard.extend(laggard.step_for(goal), share)
            if perf_counter() > deadline:
                break
        if not all(run.built and (run.status or run.scene.has_timeline) for run in self.runs):
            return
        step = min([goal, *(run.head.step for run in self.runs if not run.knows(goal))])
        if steadily and step < goal:
            shown = self.positions[0].step if self.positions else self.runs[0].history.first_step
            step = max(_rounded_down(step), min(shown, step))
        # A run that is ahead of the laggard must be replayed, which gets time of its own.
        deadline = perf_counter() + seconds
        positions = [run.position(run.step_for(step), deadline) for run in self.runs]
        if None not in positions:
            self.positions = tuple(position for position in positions if position)
            self._goal_reached = asked if step == goal else None

    def needs_look_ahead(self) -> list[Run]:
        """Runs that have yet to reach their horizon, or to learn whether they end right there."""
        assert self.positions
        wanted = max(position.step for position in self.positions) + 1
        return [run for run in self.runs if not (run.milestone is not None and run.knows(wanted))]

    def look_ahead(self, seconds: float) -> None:
        deadline = perf_counter() + seconds
        for run in self.needs_look_ahead():
            run.extend(max(run.horizon, run.head.step + 1), deadline)

    def progress(self, positions: tuple[Position, ...]) -> Progress:
        runs = [run for run in self.runs if run.scene.has_timeline and not run.problem]
        if not runs:
            return Progress()
        steps = [at.step for run, at in zip(self.runs, positions, strict=True) if run in runs]
        ends = [run.head.step if run.status else run.model.step_limit for run in runs]
        return Progress(
            step=max(steps),
            first=self.runs[0].history.first_step,
            last=max(ends),
            end_known=all(run.status for run in runs),
            eventful=max(_eventful_steps(run) for run in runs),
        )


def _rounded_down(step: int) -> int:
    """To 0, 1, 10, 100, 1,000, and from there to one significant digit."""
    unit: int = 10 ** (len(str(step)) - 1)
    return step // unit * unit if step >= 1000 else min(step, unit)


def _eventful_steps(run: Run) -> int:
    """The steps that it takes for the objective to make 97% of its fall."""
    table = run.history.table(until=run.horizon)
    objective, steps = table[:, COST] + table[:, PENALTY], table[:, STEP] - table[0, STEP]
    nearly_done = objective <= objective.min() + 0.03 * (objective[0] - objective.min())
    return int(max(steps[np.argmax(nearly_done)], min(steps[-1], 15), 1))


def watchable_speed(progress: Progress) -> float:
    """Steps per second that spread the visible movement over five seconds, then hurry."""
    lateness = max(1.0, (progress.step - progress.first) / progress.eventful)
    return float(max(1.5, progress.eventful / 5) * lateness**1.6)
