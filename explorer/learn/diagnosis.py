"""Says in words what a descent is doing, and why it stopped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from explorer.data.arrays import Floats
from explorer.learn.model import Record, State, Status
from explorer.learn.words import counted, figure

if TYPE_CHECKING:
    from explorer.learn.descent import Descent

CRAWLING = "Crawling: each step changes very little."
CONVERGING = "Converging: the cost is falling."
OSCILLATING = "Oscillating: the steps overshoot and turn back."
DIVERGING = "Diverging: the cost keeps growing."
HOVERING = "Hovering: at a constant learning rate, each random batch pulls its own way."
GROWS_FOR_EVER = (
    "The classes can be separated, at least in part, so this cost has no optimum: "
    "the weights grow for ever. A penalty stops that."
)
MERGED = (
    "this far from 0, rounding cannot tell the features apart. "
    "Measure the inputs from their middle, or lower the degree."
)
NO_WAY_DOWN = "the gradient has not vanished, but rounding hides any step that lowers the cost."
CRAWL = 0.005  # the share by which a step must change the gradient or the cost


def trend(model: Descent, state: State, records: Sequence[Record]) -> str:
    """`records` end at or just before the step that `state` belongs to."""
    return _trend(model, state.move.before, state.weights, records) if state.move else ""


def _trend(model: Descent, before: Floats, after: Floats, records: Sequence[Record]) -> str:
    """`before` and `after` are the weights on either side of one step."""
    if len(records) < 2:
        return ""
    first, previous, last = records[0].objective, records[-2].objective, records[-1].objective
    limit = model.stability_limit
    if limit is not None and model.rate > limit and not model.penalty.l1:
        return DIVERGING if last > previous else OSCILLATING
    if model.can_diverge and last > previous and last > 10 * max(first, model.target_size**2):
        return DIVERGING
    if model.batches:
        return _trend_of_noisy_costs(records)
    if np.linalg.norm(after - before) <= 1e-13 * np.linalg.norm(before):
        return CRAWLING  # which way the gradient points is then a matter of rounding
    old, new = model.full_gradient(before), model.full_gradient(after)
    lowest_of_late = min(record.objective for record in records[-10:])
    if old @ new < 0 or last > lowest_of_late * (1 + 1e-9):
        return OSCILLATING
    drop = (previous - last) / (records[-1].step - records[-2].step)
    steady = np.linalg.norm(new - old) <= CRAWL * np.linalg.norm(old)
    return CRAWLING if steady and drop <= CRAWL * last else CONVERGING


def _trend_of_noisy_costs(records: Sequence[Record]) -> str:
    """One batch says little, so this compares the halves of the recent past."""
    recent = np.array([record.objective for record in records[len(records) // 2 :][-400:]])
    if len(recent) < 6:
        return ""
    earlier, later = (float(half.mean()) for half in np.array_split(recent, 2))
    if earlier - later > 0.02 * earlier:
        return CONVERGING
    return HOVERING if np.mean(np.diff(recent) > 0) > 0.3 else CRAWLING


def ending(model: Descent, status: Status, records: Sequence[Record]) -> list[str]:
    steps = counted(records[-1].step, "step")
    if status is Status.DIVERGED:
        when = f"after {steps}" if records[-1].step else "at once"
        return [f"Diverged {when}: {_why_diverged(model)}"]
    if status is Status.CONVERGED:
        doubt = (
            [] if model.convex else ["The cost is not convex: this may not be the best minimum."]
        )
        return [f"Converged after {steps}: the gradient has vanished.", *doubt]
    # A record does not keep the step that led to it, so this looks at the one that would follow.
    last = records[-1]
    ahead = None if model.batches else model.step(last.state, last.step + 1)
    doing = _trend(model, last.state.weights, (ahead or last.state).weights, records)
    return [f"Stopped at the limit of {steps}.", *([doing] if doing else [])]


def stalled(last: Record, why: str) -> str:
    return f"Stalled after {counted(last.step, 'step')}: {why}"


def all_but_vanished(last: Record) -> str:
    return f"Stopped after {counted(last.step, 'step')}: the gradient has all but vanished."


def _why_diverged(model: Descent) -> str:
    cause = f"the learning rate α = {figure(model.rate)} is too large"
    if model.penalty.l2:
        cause += f" for this data with the penalty λ = {figure(model.penalty.l2)}"
    limit = model.stability_limit
    return cause + (f". It must stay below {figure(limit)}." if limit else ". Lower it.")
