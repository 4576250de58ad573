"""The cost against the step, or against the examples seen."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role
from explorer.engine.history import COST, PENALTY, STEP, VALIDATION_COST
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Picture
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
    keyed,
    upright,
)
from explorer.engine.viewport import Box
from explorer.learn.words import figure
from explorer.scene.view import Overlay

SHORTEST_SPAN, BINS = 60, 150


@dataclass(frozen=True)
class LearningCurve(Picture[Drawing]):
    """Its payload is how far along the axis one step of the present run goes."""

    pointer: float | None = None

    def subject(self, moment: Moment) -> Hashable:
        ahead = [min(s.run.head.step, 6 * s.step + 2 * SHORTEST_SPAN) for s in moment.standings]
        return super().subject(moment), tuple(ahead), moment.now.run.status

    def make(self, moment: Moment) -> Iterator[Drawing]:
        now, by_examples = moment.now, moment.shows(Overlay.BY_EXAMPLES)
        measure = now.model.cost_name
        runs = [(ink, pin) for ink, pin in moment.pins if pin.run.scene.is_iterative]
        runs.append(("ink", now))
        comparable = [(ink, run) for ink, run in runs if run.model.cost_name == measure]
        paces = {ink: run.model.examples_per_step if by_examples else 1 for ink, run in comparable}
        left, right = _span(now, [run for _, run in comparable])
        pace = paces["ink"]
        tables = {ink: _table(run, right * pace / paces[ink]) for ink, run in comparable}
        costs = np.concatenate(
            [table[:, [COST, VALIDATION_COST]].ravel() for table in tables.values()]
        )
        own = tables["ink"]
        costs = np.append(costs, own[:, COST] + own[:, PENALTY])
        scale = _Scale(costs, moment.shows(Overlay.LOG_SCALE))
        box = Box(left * pace, right * pace, scale.bottom, scale.top)

        shapes: list[Shape] = []
        series = [(ink, ink, tables[ink][:, COST]) for ink in tables if ink != "ink"]
        caption = keyed("—", "ink", "training")
        if now.model.penalty_paid(now.state):
            series.append(("ink", "warning", own[:, COST] + own[:, PENALTY]))
            caption += keyed("—", "warning", "J + λR")
        if len(moment.data.rows(Role.VALIDATION)):
            series.append(("ink", "validation", own[:, VALIDATION_COST]))
            caption += keyed("—", "validation", "validation")
        for source, ink, values in [*series, ("ink", "ink", own[:, COST])]:
            steps, reached = tables[source][:, STEP], dict(comparable)[source].step
            x, y = steps * paces[source], scale.place(values)
            past = np.searchsorted(steps, reached, side="right")
            shapes.append(
                Lines(_thinned(x[past - 1 :], y[past - 1 :], box), 1.5, ink=ink, opacity=0.25)
            )
            shapes.append(Lines(_thinned(x[:past], y[:past], box), 2, ink=ink, name=f"{ink} curve"))
        here = own[own[:, STEP] <= now.step][-1]
        shapes.append(
            Dots(
                np.array([[here[STEP] * pace, *scale.place(here[[COST]])]]), 12, "knob", name="now"
            )
        )
        if self.pointer is not None:
            shapes += _reading(own[np.abs(own[:, STEP] * pace - self.pointer).argmin()], pace, box)
        if len(comparable) < len(runs):
            caption.append(Phrase("Pins that measure something else are left out."))
        ticks = whole_ticks(left, right) if right * pace <= 20 else None
        across = "examples seen" if by_examples else "step"
        chart = Chart(
            box.zoomed(np.array([1.05, 1.05]), box.centre), across, measure, 0, ticks, scale.ticks
        )
        yield Drawing(shapes, caption, chart, payload=pace)


class _Scale:
    bottom: int
    top: float

    def __init__(self, costs: Floats, logarithmic: bool) -> None:
        self.logarithmic = logarithmic
        self.bottom, self.top = decades(costs) if logarithmic else (0, round_up(np.nanmax(costs)))
        self.ticks = log_ticks(self.bottom, int(self.top)) if logarithmic else None

    def place(self, costs: Floats) -> Floats:
        return log_of(costs, self.bottom) if self.logarithmic else costs


def _span(now: Standing, runs: list[Standing]) -> tuple[int, int]:
    """The steps on show: a little beyond the present one, growing in jumps."""
    first = min(run.run.history.first_step for run in runs)
    length = max(SHORTEST_SPAN, round_up(1.1 * (max(run.step for run in runs) - first), (1, 2, 5)))
    ends = [run.run.head.step if run.run.status else run.model.step_limit for run in runs]
    return first, int(max(first + 1, min(first + length, max(ends))))


def _table(standing: Standing, until: float) -> Floats:
    history = standing.run.history
    return history.table(until=int(max(until, standing.step, history.first_step)))


def _thinned(x: Floats, y: Floats, box: Box) -> list[Floats]:
    """Keeps the highest and lowest value of every few pixels, so that no spike is lost."""
    if len(x) <= 2 * BINS:
        return curve(x, y)
    starts = np.flatnonzero(np.diff(((x - box.left) / box.width * BINS).astype(int), prepend=-1))
    ends = np.append(starts[1:], len(x)) - 1
    low, high = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
    falling = y[starts] >= y[ends]
    pairs = np.column_stack([np.where(falling, high, low), np.where(falling, low, high)])
    return curve(np.column_stack([x[starts], x[ends]]).ravel(), pairs.ravel())


def _reading(record: Floats, pace: int, box: Box) -> list[Shape]:
    lines = [f"step {record[STEP]:,.0f}", f"training {figure(record[COST])}"]
    if not np.isnan(record[VALIDATION_COST]):
        lines.append(f"validation {figure(record[VALIDATION_COST])}")
    x = record[STEP] * pace
    label = Text((x, box.top), "\n".join(lines), (0, 0), (8, 4), boxed=True, name="reading")
    return [Lines(upright(x, box), opacity=0.4), label]
