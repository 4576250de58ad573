"""Judges whether the user has done what a lesson's step asks."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.dataset import Role
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.pictures.probe import query_at
from explorer.learn.metrics import metric
from explorer.learn.models.linear_classifier import LinearClassifier
from explorer.scene.lessons.format import Goal, Range
from explorer.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class Attempt:
    """One try at a step. Restarting makes another, so a late verdict on this one is ignored."""

    goal: Goal
    solution: Scene  # the explanation is true of its model and dataset, so no other counts


@dataclass(frozen=True)
class GoalMet(Picture[Attempt | None]):
    """Its value is the attempt, if that has succeeded."""

    attempt: Attempt

    def subject(self, moment: Moment) -> Hashable:
        query = moment.scene.view.query if self.attempt.goal.predicts is not None else None
        return self.attempt, super().subject(moment), moment.now.at_end, query

    def can_make(self, moment: Moment) -> bool:
        return moment.has_model and _is_set_up(self.attempt, moment.scene)

    def is_heavy(self, moment: Moment) -> bool:
        goal = self.attempt.goal
        return moment.large or goal.separable is not None or bool(goal.status and moment.now.at_end)

    def make(self, moment: Moment) -> Iterator[Attempt | None]:
        yield self.attempt if all(_results_hold(self.attempt.goal, moment)) else None


def _is_set_up(attempt: Attempt, scene: Scene) -> bool:
    """The part of a goal that needs no run."""
    goal, solution = attempt.goal, attempt.solution
    if (scene.model, scene.data.name) != (solution.model, solution.data.name):
        return False
    for key, wanted in goal.settings.items():
        setting = scene.setting(key)
        value = scene.settings[setting]
        if not (
            wanted.holds(value) if isinstance(wanted, Range) else value == setting.parse(wanted)
        ):
            return False
    counts = (
        (goal.points, len(scene.data)),
        (goal.pins, len(scene.pins)),
        (goal.angle, scene.view.angle),
    )
    return goal.on <= scene.view.overlays and all(
        span.holds(value) for span, value in counts if span
    )


def _results_hold(goal: Goal, moment: Moment) -> Iterator[bool]:
    now, data = moment.now, moment.data
    if region := goal.point_in:
        across, up = moment.stage.xy.T
        classes = np.array(data.class_names)[data.labels]
        fitting = region.across.holds(across) & region.up.holds(up)
        yield bool((fitting & (region.label is None or classes == region.label)).any())
    if goal.step:
        yield goal.step.holds(now.step)
    if goal.status:
        yield now.at_end and now.run.outcome().status is goal.status
    if goal.cost:
        yield goal.cost.holds(now.model.cost(now.state, Role.TRAIN))
    for role, span in ((Role.TRAIN, goal.training), (Role.VALIDATION, goal.validation)):
        if span:
            yield bool(len(data.rows(role))) and span.holds(metric(now.model, now.state, role))
    if goal.separable is not None:
        yield now.model_as(LinearClassifier).separable == goal.separable
    if goal.predicts is not None:
        place = moment.scene.view.query
        label = now.model.predict(now.state, query_at(moment, place).x)[0]
        yield place is not None and data.class_names[label] == goal.predicts
