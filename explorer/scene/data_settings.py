"""Settings that belong to the dataset: each reads its value from it, and edits it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from explorer.data import edits
from explorer.data.dataset import MAX_MAGNITUDE, MAX_ROWS, Dataset, Task
from explorer.data.generators import generate
from explorer.data.split import deal
from explorer.data.threshold import with_threshold
from explorer.learn.settings import Group, Number, Percentages, Setting, Settings


def _is_generated(settings: Settings) -> bool:
    return settings.data.sample is not None


def _target_range(settings: Settings) -> tuple[float, float]:
    values = settings.data.t
    return (float(values.min()), float(values.max())) if len(values) else (0, 1)


SIZE: Number[int] = Number(
    key="size",
    label="Points",
    symbol="N",
    group=Group.DATA,
    help="How many points the generator draws.",
    default=lambda settings: settings.data.sample.size if settings.data.sample else 0,
    low=1,
    high=MAX_ROWS,
    slider=(2, 100_000),
    logarithmic=True,
    whole=True,
    applies=_is_generated,
    restarts=True,
)
NOISE: Number[float] = Number(
    key="noise",
    label="Noise",
    group=Group.DATA,
    help="The deviation of the Gaussian noise that the generator adds.",
    default=lambda settings: settings.data.sample.noise if settings.data.sample else 0,
    low=0,
    high=100,
    slider=(0, 2),
    applies=_is_generated,
)
LABEL_NOISE: Number[float] = Number(
    key="label-noise",
    label="Wrong labels",
    group=Group.DATA,
    help="The share of generated points that are given another class.",
    default=lambda settings: settings.data.sample.label_noise if settings.data.sample else 0,
    low=0,
    high=0.5,
    applies=lambda settings: _is_generated(settings) and settings.data.task is Task.CLASSIFY,
)
THRESHOLD: Number[float] = Number(
    key="threshold",
    label="Threshold",
    group=Group.DATA,
    help="Makes two classes of a numeric target: at or above it is t = 1.",
    default=lambda settings: settings.data.threshold or 0.0,
    low=-MAX_MAGNITUDE,
    high=MAX_MAGNITUDE,
    slider=_target_range,
    applies=lambda settings: (
        settings.data.task is Task.CLASSIFY and settings.data.threshold is not None
    ),
)
STRETCH: Number[float] = Number(
    key="stretch",
    label="Stretch first input",
    symbol="×",
    group=Group.DATA,
    help="Multiplies the first input, as a change of unit would. Standardizing undoes it.",
    default=lambda settings: settings.data.stretch,
    low=1e-9,
    high=1e9,
    slider=(0.01, 100),
    logarithmic=True,
    applies=lambda settings: settings.data.stretch != 1 or "distance" in settings.declared,
    restarts=True,
)
SPLIT = Percentages(
    key="split",
    label="Split",
    group=Group.DATA,
    help="The percentages of points for training, validation and test.",
    default=lambda settings: settings.data.split,
    presets={
        (100, 0, 0): "All for training",
        (80, 20, 0): "80 / 20",
        (50, 50, 0): "50 / 50",
        (70, 15, 15): "70 / 15 / 15",
        (60, 20, 20): "60 / 20 / 20",
    },
)


def resample(data: Dataset, split_seed: int, **changes: Any) -> Dataset:
    assert data.sample is not None
    fresh = edits.for_task(generate(replace(data.sample, **changes)), data.task)
    return deal(edits.stretch(fresh, data.stretch), data.split, split_seed)


# How each is set, given the dataset, the value and the scene's seed.
DATA_SETTINGS: dict[Setting[Any], Callable[[Dataset, Any, int], Dataset]] = {
    SIZE: lambda data, size, seed: resample(data, seed, size=size),
    NOISE: lambda data, noise, seed: resample(data, seed, noise=noise),
    LABEL_NOISE: lambda data, share, seed: resample(data, seed, label_noise=share),
    THRESHOLD: lambda data, at, seed: deal(with_threshold(data, at), data.split, seed),
    STRETCH: lambda data, factor, seed: edits.stretch(data, factor),
    SPLIT: deal,
}
