"""The tuning curves for k, the degree or λ, filled in as they are worked out."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role, Task
from explorer.engine import sweep
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.scales import decades, log_of, log_ticks, round_up, whole_ticks
from explorer.engine.shapes import (
    Chart,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    Text,
    curve,
    invite,
    keyed,
    upright,
)
from explorer.engine.viewport import Box
from explorer.learn.models.knn import K, Knn
from explorer.learn.recipe import STEPS
from explorer.learn.settings import Number
from explorer.learn.words import figure, percent


class Choices(NamedTuple):
    """The values of a setting that a chart offers, and where each lies along its axis."""

    key: str
    values: Sequence[float]
    logarithmic: bool = False

    def place(self, values: Any) -> Floats:
        values = np.asarray(values, float)
        result: Floats = np.log10(np.maximum(values, 1e-300)) if self.logarithmic else values
        return result

    def nearest(self, x: float) -> float:
        return self.values[int(np.abs(self.place(self.values) - x).argmin())]


class Tuned(NamedTuple):
    choices: Choices
    trials: list[sweep.Trial]
    best: float | None


@dataclass(frozen=True)
class Tuning(Picture[Drawing]):
    follows = Follows.RUN
    handicap = 0.3

    def subject(self, moment: Moment) -> Hashable:
        setting = sweep.tuned_setting(moment.scene)
        return sweep.untuned(moment.scene, setting).run_key(), setting

    def is_heavy(self, moment: Moment) -> bool:
        # A high degree has far more features than the present model.
        return moment.data.x.size > 1000 or moment.data.dimensions > 2

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        setting = sweep.tuned_setting(moment.scene)
        scene = sweep.untuned(moment.scene, setting)
        choices = Choices(setting.key, sweep.sweep_values(scene, setting), setting.logarithmic)
        if setting is K:
            source = sweep.trials_by_voting(moment.now.model_as(Knn), choices.values)
        else:
            source = sweep.trials_by_training(scene, setting)
        trials: list[sweep.Trial] = []
        for trial in source:
            if trial:
                trials.append(trial)
            # Trials come in bursts, and one drawing does for a burst.
            yield _drawing(moment, setting, choices, trials) if trial and setting is not K else None
            if setting is K and len(trials) == 15 and trial:
                yield _drawing(moment, setting, choices, trials)
        yield _drawing(moment, setting, choices, trials)


def _drawing(
    moment: Moment, setting: Number[Any], choices: Choices, trials: list[sweep.Trial]
) -> Drawing:
    table, classify = np.array(trials), moment.data.task is Task.CLASSIFY
    x, errors = choices.place(table[:, 0]), table[:, 1:]
    left, right = choices.place([choices.values[0], choices.values[-1]])
    if classify:
        bottom, top = 0.0, max(0.2, round_up(np.nan_to_num(errors).max(), (1, 2, 4, 6)))
        heights, up_ticks = errors, [(share, percent(share)) for share in np.linspace(0, top, 5)]
    else:
        # Exact fits and wild ones would squash the part that matters.
        usual = moment.data.t.var() or 1.0
        low, high = decades(np.clip(errors, usual / 1e4, usual * 100))
        bottom, top, heights, up_ticks = low, high, log_of(errors, low), list(log_ticks(low, high))
    box = Box.about(
        np.array([left + right, bottom + top]) / 2, 1.08 * (right - left) or 1, 1.1 * (top - bottom)
    )
    shapes: list[Shape] = []
    caption, best = keyed("—", "ink", "training"), None
    for column, ink in enumerate(("ink", "validation")):
        known = np.isfinite(heights[:, column])
        path = curve(x[known], heights[known, column])
        shapes += [Lines(path, 1.8, ink=ink, name=f"{ink} curve"), Dots(path[0], 5, ink=ink)]
    complete = len(trials) == len(choices.values)
    if np.isfinite(errors[:, 1]).any():
        index = int(np.nanargmin(errors[:, 1].round(12) if classify else errors[:, 1]))
        best = trials[index].value
        shapes.append(
            Dots(np.array([[x[index], heights[index, 1]]]), 16, "ring", ink="feasible", name="best")
        )
        caption += keyed("—", "validation", "validation")
        caption += keyed(
            "○",
            "feasible",
            f"best{'' if complete else ' so far'}: {setting.symbol} = {figure(best)}",
        )
    elif not len(moment.data.rows(Role.VALIDATION)):
        caption.append(Phrase("Choose a split to see the validation error.  ", "ink"))
    if setting is K:
        shapes += _rule_of_thumb(moment.now.model_as(Knn), box)
    caption.append(Phrase(_small_print(moment, setting)))
    caption.append(invite("Click to adopt a value.") if complete else Phrase("Working…"))
    across_ticks = (
        log_ticks(int(np.floor(left)), int(np.ceil(right)) or 1)
        if choices.logarithmic
        else whole_ticks(0, 15)
    )
    across = setting.symbol if setting is K else f"{setting.label} {setting.symbol}"
    chart = Chart(box, across, "error rate" if classify else "mse", 0, across_ticks, up_ticks)
    return Drawing(shapes, caption, chart, payload=Tuned(choices, list(trials), best))


def _rule_of_thumb(model: Knn, box: Box) -> list[Shape]:
    x, power = np.log10(model.rule_of_thumb), f"2/{2 + model.data.dimensions}"
    formula = "√N" if model.data.dimensions == 2 else f"N^({power})"
    words = f"rule of thumb: {formula} ≈ {model.rule_of_thumb:.0f}"
    side = float(x > box.centre[0])
    return [
        Lines(upright(x, box), dashed=True, ink="muted", name="rule of thumb"),
        Text((x, box.top), words, (side, 0), (4 - 8 * side, 0), ink="muted"),
    ]


def _small_print(moment: Moment, setting: Number[Any]) -> str:
    if (
        setting is K
        and max(len(moment.data.rows(role)) for role in sweep.ROLES) > sweep.MOST_QUERIES
    ):
        return f"From samples of {sweep.MOST_QUERIES:,} points. "
    if moment.scene.is_iterative and moment.scene.settings[STEPS] > sweep.MOST_STEPS:
        return f"Each after {sweep.MOST_STEPS:,} steps. "
    return ""
