"""Says in words what a descent is doing, and why it stopped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from explorer.learn.model import Record, State, Status
from explorer.learn.words import counted, figure

if TYPE_CHECKING:
    from explorer.learn.descent import Descent

CRAWLING = "Crawling: each step changes very little."
CONVERGING = "Converging: the cost is falling."
OSCILLATING = "Oscillating: the steps overshoot and turn back."
DIVERGING = "Diverging: the cost keeps growing."
HOVERING = "Hovering: at a constant learning rate, each random batch pulls its own way."
CRAWL = 0.005  # the share by which a step must change the gradient or the cost


def trend(model: Descent, state: State, records: Sequence[Record]) -> str:
    """`records` end at or just before the step that `state` belongs to."""
    if state.move is None or len(records) < 2:
        return ""
    first, previous, last = records[0].objective, records[-2].objective, records[-1].objective
    limit = model.stability_limit
    if limit is not None and model.rate > limit and not model.penalty.l1:
        return DIVERGING if last > previous else OSCILLATING
    if model.can_diverge and last > previous and last > 10 * max(first, model.target_size**2):
        return DIVERGING
    if model.batches:
        return _trend_of_noisy_costs(records)
    before, now = model.full_gradient(state.move.before), model.full_gradient(state.weights)
    if before @ now < 0 or last > previous * (1 + 1e-9):
        return OSCILLATING
    drop = (previous - last) / (records[-1].step - records[-2].step)
    steady = np.linalg.norm(now - before) <= CRAWL * np.linalg.norm(before)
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
        return [f"Diverged after {steps}: {_why_diverged(model)}"]
    if status is Status.CONVERGED:
        doubt = (
            [] if model.convex else ["The cost is not convex: this may not be the best minimum."]
        )
        return [f"Converged after {steps}: the gradient has vanished.", *doubt]
    doing = trend(model, records[-1].state, records)
    return [f"Stopped at the limit of {steps}.", *([doing] if doing else [])]


def _why_diverged(model: Descent) -> str:
    cause = f"the learning rate α = {figure(model.rate)} is too large"
    if model.penalty.l2:
        cause += f" for this data with the penalty λ = {figure(model.penalty.l2)}"
    limit = model.stability_limit
    return cause + (f". It must stay below {figure(limit)}." if limit else ". Lower it.")
