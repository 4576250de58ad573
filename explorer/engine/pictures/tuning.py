"""The tuning curves for k, the degree or λ, filled in as they are worked out."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role, Task
from explorer.engine import sweep
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.scales import decades, log_of, log_ticks, percent_ticks, round_up, whole_ticks
from explorer.engine.shapes import (
    Chart,
    Dots,
    Drawing,
    Lines,
    Phrase,
    Shape,
    Text,
    dot,
    invite,
    keyed,
    upright,
)
from explorer.engine.viewport import Box
from explorer.learn.models.knn import K, Knn
from explorer.learn.recipe import STEPS
from explorer.learn.settings import Number
from explorer.learn.words import counted, figure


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
    """The payload of a chart on which a click adopts a value."""

    choices: Choices
    trials: Sequence[sweep.Trial] = ()
    best: float | None = None


@dataclass(frozen=True)
class Tuning(Picture[Drawing]):
    """Its payload is a `Tuned`."""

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
        for more in source:
            if more is None:
                yield None
            else:
                trials = trials + more
                yield _drawing(moment, setting, choices, trials)


def _drawing(
    moment: Moment, setting: Number[Any], choices: Choices, trials: list[sweep.Trial]
) -> Drawing:
    table = np.array(trials)
    x, errors = choices.place(table[:, 0]), table[:, 1:]
    chart, heights = _chart(moment, setting, choices, errors)
    shapes = _series(x, heights[:, 0], "ink") + _series(x, heights[:, 1], "validation")
    caption, best = keyed("—", "ink", "training"), None
    complete = len(trials) == len(choices.values)
    if np.isfinite(errors[:, 1]).any():
        # Error rates that differ only by rounding are a tie, which the first value wins.
        rates = moment.data.task is Task.CLASSIFY
        index = int(np.nanargmin(errors[:, 1].round(12) if rates else errors[:, 1]))
        best, title = trials[index].value, "best" if complete else "best so far"
        place = dot(x[index], heights[index, 1])
        shapes.append(Dots(place, 16, "ring", ink="feasible", name="best"))
        caption += keyed("—", "validation", "validation")
        caption += keyed("○", "feasible", f"{title}: {setting.symbol} = {figure(best)}")
    elif not len(moment.data.rows(Role.VALIDATION)):
        caption.append(Phrase("Choose a split to see the validation error.  ", "ink"))
    if setting is K:
        shapes += _rule_of_thumb(moment.now.model_as(Knn), chart.box)
    if failed := np.count_nonzero(np.isnan(errors[:, 0])):
        caption.append(Phrase(f"No result for {counted(int(failed), 'value')}. "))
    caption.append(Phrase(_small_print(moment, setting)))
    caption.append(invite("Click to adopt a value.") if complete else Phrase("Working…"))
    return Drawing(shapes, caption, chart, payload=Tuned(choices, trials, best))


def _chart(
    moment: Moment, setting: Number[Any], choices: Choices, errors: Floats
) -> tuple[Chart, Floats]:
    """The axes, and the height of each error on them."""
    bottom: float
    if moment.data.task is Task.CLASSIFY:
        bottom, top = 0, max(0.2, round_up(np.nan_to_num(errors).max(), (1, 2, 4, 6)))
        up, up_ticks, heights = "error rate", percent_ticks(top), errors
    else:
        # Exact fits and wild ones would squash the part that matters.
        usual = moment.data.t[moment.data.rows(Role.TRAIN)].var() or 1.0
        bottom, top = decades(np.clip(errors, usual / 1e4, usual * 100))
        up, up_ticks, heights = "mse", log_ticks(bottom, top), log_of(errors, bottom)
    left, right = choices.place([choices.values[0], choices.values[-1]])
    if choices.logarithmic:
        ticks = log_ticks(math.floor(left), math.ceil(right) or 1)
    else:
        ticks = whole_ticks(int(left), int(right))
    centre = np.array([left + right, bottom + top]) / 2
    box = Box.about(centre, 1.08 * (right - left) or 1, 1.1 * (top - bottom))
    across = setting.symbol if setting is K else f"{setting.label} {setting.symbol}"
    return Chart(box, across, up, across_ticks=ticks, up_ticks=up_ticks), heights


def _series(x: Floats, heights: Floats, ink: str) -> list[Shape]:
    """The curve is broken where a value has no result."""
    places, known = np.column_stack([x, heights]), np.flatnonzero(np.isfinite(heights))
    stretches = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    paths = [places[stretch] for stretch in stretches]
    return [Lines(paths, 1.8, ink=ink, name=f"{ink} curve"), Dots(places[known], 5, ink=ink)]


def _rule_of_thumb(model: Knn, box: Box) -> list[Shape]:
    x, power = np.log10(model.rule_of_thumb), f"2/{2 + model.data.dimensions}"
    formula = "√N" if model.data.dimensions == 2 else f"N^({power})"
    words = f"rule of thumb: {formula} ≈ {model.rule_of_thumb:.0f}"
    anchor, offset = ((1.0, 0), (-4.0, 0)) if x > box.centre[0] else ((0.0, 0), (4.0, 0))
    return [
        Lines(upright(x, box), dashed=True, ink="muted", name="rule of thumb"),
        Text((x, box.top), words, anchor, offset, ink="muted"),
    ]


def _small_print(moment: Moment, setting: Number[Any]) -> str:
    queries = max(len(moment.data.rows(role)) for role in sweep.ROLES)
    if setting is K and queries > sweep.MOST_QUERIES:
        return f"From samples of {sweep.MOST_QUERIES:,} points. "
    if moment.scene.is_iterative and moment.scene.settings[STEPS] > sweep.MOST_STEPS:
        return f"Each after at most {sweep.MOST_STEPS:,} steps. "
    return ""
