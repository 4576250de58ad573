"""The cost against the step, or against the examples seen."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role
from explorer.engine.history import COST, PENALTY, STEP, VALIDATION_COST
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Picture
from explorer.engine.run import END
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
from explorer.learn.model import Model
from explorer.learn.recipe import STANDARDIZE
from explorer.learn.scorer import Scorer
from explorer.learn.words import figure
from explorer.scene.view import Overlay

SHORTEST_SPAN, BINS = 60, 150


@dataclass(frozen=True)
class LearningCurve(Picture[Drawing]):
    """Its payload is how far along the axis one step of the present run goes."""

    pointer: float | None = None

    def subject(self, moment: Moment) -> Hashable:
        """The faint part grows as the runs are worked out ahead, until it leaves the chart."""
        runs = [standing.run for standing in moment.standings]
        # By examples, a pin with small batches takes far more steps to cross the chart.
        is_uneven = moment.shows(Overlay.BY_EXAMPLES) and len(runs) > 1
        edge = END if is_uneven else 6 * max(s.step for s in moment.standings) + 2 * SHORTEST_SPAN
        return super().subject(moment), tuple((min(r.head.step, edge), r.status) for r in runs)

    def make(self, moment: Moment) -> Iterator[Drawing]:
        now, by_examples = moment.now, moment.shows(Overlay.BY_EXAMPLES)
        pins, pin_note = _comparable_pins(moment)
        first, last = _span([now, *pins.values()])
        pace = _pace(now, by_examples)
        left, right = first * pace, last * pace
        own = _Track.of(now, by_examples, right)
        pinned = {ink: _Track.of(pin, by_examples, right) for ink, pin in pins.items()}
        extras = _extra_curves(moment, own)
        curves = [
            *(_Curve(track, track.table[:, COST], ink) for ink, track in pinned.items()),
            *extras.values(),
            _Curve(own, own.table[:, COST], "ink"),
        ]
        scale = _Scale(np.concatenate([c.costs for c in curves]), moment.shows(Overlay.LOG_SCALE))
        box = Box(left, right, scale.bottom, scale.top)
        shapes = [line for each in curves for line in each.lines(scale, box)]
        shapes.append(own.knob(scale))
        if self.pointer is not None:
            shapes += own.reading(self.pointer, box)
        caption = keyed("—", "ink", "training")
        for title, extra in extras.items():
            caption += keyed("—", extra.ink, title)
        chart = Chart(
            box.zoomed(np.array([1.06, 1.12]), box.centre),
            "examples seen" if by_examples else "step",
            now.model.cost_name,
            across_ticks=whole_ticks(left, right) if right <= 20 else None,
            up_ticks=scale.ticks,
        )
        yield Drawing(shapes, caption + pin_note, chart, payload=pace)


class _Scale:
    bottom: int
    top: float

    def __init__(self, costs: Floats, logarithmic: bool) -> None:
        self.logarithmic = logarithmic
        self.bottom, self.top = decades(costs) if logarithmic else (0, round_up(np.nanmax(costs)))
        self.ticks = log_ticks(self.bottom, int(self.top)) if logarithmic else None

    def place(self, costs: Floats) -> Floats:
        return log_of(costs, self.bottom) if self.logarithmic else costs


class _Track(NamedTuple):
    """A run's records, laid along the axis."""

    table: Floats
    x: Floats  # each record's place
    reached: int  # how many of the records are not ahead of the present step

    @staticmethod
    def of(standing: Standing, by_examples: bool, right: int) -> "_Track":
        history, pace = standing.run.history, _pace(standing, by_examples)
        table = history.table(until=max(right // pace, standing.step))
        return _Track(table, table[:, STEP] * pace, history.count_until(standing.step))

    def knob(self, scale: _Scale) -> Shape:
        here = self.reached - 1
        height = scale.place(self.table[here, COST])
        return Dots(np.array([[self.x[here], height]]), 12, "knob", name="now")

    def reading(self, pointer: float, box: Box) -> list[Shape]:
        nearest = np.abs(self.x - pointer).argmin()
        record, x = self.table[nearest], self.x[nearest]
        lines = [f"step {record[STEP]:,.0f}", f"training {figure(record[COST])}"]
        if record[PENALTY]:
            lines.append(f"J + λR {figure(record[COST] + record[PENALTY])}")
        if not np.isnan(record[VALIDATION_COST]):
            lines.append(f"validation {figure(record[VALIDATION_COST])}")
        label = Text((x, box.top), "\n".join(lines), (0, 0), (8, 4), boxed=True, name="reading")
        return [Lines(upright(x, box), opacity=0.4), label]


class _Curve(NamedTuple):
    track: _Track
    costs: Floats  # one for each record
    ink: str

    def lines(self, scale: _Scale, box: Box) -> list[Shape]:
        """What is still to come, faintly, and what has been."""
        x, y, past = self.track.x, scale.place(self.costs), self.track.reached
        return [
            Lines(_thinned(x[past - 1 :], y[past - 1 :], box), 1.5, ink=self.ink, opacity=0.25),
            Lines(_thinned(x[:past], y[:past], box), 2, ink=self.ink, name=f"{self.ink} curve"),
        ]


def _extra_curves(moment: Moment, own: _Track) -> dict[str, _Curve]:
    """The present run's curves beside its training cost, by title."""
    curves = {}
    if own.table[:, PENALTY].any():
        curves["J + λR"] = _Curve(own, own.table[:, COST] + own.table[:, PENALTY], "warning")
    if len(moment.data.rows(Role.VALIDATION)):
        curves["validation"] = _Curve(own, own.table[:, VALIDATION_COST], "validation")
    return curves


def _comparable_pins(moment: Moment) -> tuple[dict[str, Standing], list[Phrase]]:
    """The pins that belong on this axis, by ink, and what to know about them."""
    model = moment.now.model
    iterative = [(ink, pin) for ink, pin in moment.pins if pin.run.scene.is_iterative]
    pins = {ink: pin for ink, pin in iterative if pin.model.cost_name == model.cost_name}
    if len(pins) < len(iterative):
        return pins, [Phrase("Pins that measure something else are left out.")]
    if any(_yardstick(pin.model) != _yardstick(model) for pin in pins.values()):
        return pins, [Phrase("A pin’s cost is measured differently.")]
    return pins, []


def _yardstick(model: Model) -> Hashable:
    """Equal for models whose costs can be compared."""
    if isinstance(model, Scorer):
        return model.loss.title, model.boundary
    return model.settings[STANDARDIZE]


def _pace(standing: Standing, by_examples: bool) -> int:
    return standing.model.examples_per_step if by_examples else 1


def _span(runs: list[Standing]) -> tuple[int, int]:
    """The steps on show: a little beyond the present one, growing in jumps."""
    first = min(run.run.history.first_step for run in runs)
    length = max(SHORTEST_SPAN, round_up(1.1 * (max(run.step for run in runs) - first), (1, 2, 5)))
    ends = [run.run.head.step if run.run.status else run.model.step_limit for run in runs]
    return first, int(max(first + 1, min(first + length, max(ends))))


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
