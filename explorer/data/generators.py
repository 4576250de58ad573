"""Seeded toy datasets, all about six units across."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from string import ascii_uppercase

import numpy as np
from numpy.random import Generator as Random

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Dataset, Sample, Task, make_dataset

# Gives each point's place before noise, and its class.
Shape = Callable[[int, Random], tuple[Floats, Ints]]


@dataclass(frozen=True)
class Generator:
    title: str
    task: Task
    shape: Shape
    size: int
    noise: float
    classes: int = 2
    truth: Callable[[Floats], Floats] | None = None  # the function behind a regression
    outliers: float = 0.0  # the share of targets thrown far off


def generate(sample: Sample) -> Dataset:
    generator = GENERATORS[sample.generator]
    # Separate streams, so that the noise slider moves the points and does not redraw them.
    places, jitter, flips = np.random.default_rng(sample.seed).spawn(3)
    x, labels = generator.shape(sample.size, places)
    values = None
    if generator.truth:
        values = generator.truth(x[:, 0]) + sample.noise * jitter.normal(size=len(x))
        thrown = round(generator.outliers * len(x))
        values[len(x) - thrown :] -= flips.uniform(3, 4.5, thrown)
    else:
        x = x + sample.noise * jitter.normal(size=x.shape)
    if generator.task is Task.CLASSIFY:
        wrong = flips.permutation(len(x))[: round(sample.label_noise * len(x))]
        labels[wrong] += flips.integers(1, generator.classes, len(wrong))
        labels %= generator.classes
    else:
        labels = np.zeros_like(labels)
    names = tuple(ascii_uppercase[: generator.classes])
    data = make_dataset(generator.task, x, labels=labels, values=values, class_names=names)
    return replace(data, name=generator.title, sample=sample)


def default_sample(name: str) -> Sample:
    return Sample(name, GENERATORS[name].size, GENERATORS[name].noise)


def true_function(data: Dataset) -> Callable[[Floats], Floats] | None:
    truth = GENERATORS[data.sample.generator].truth if data.sample else None
    return (lambda x: truth(x / data.stretch)) if truth else None


def _in_turn(size: int, classes: int) -> Ints:
    return np.arange(size) % classes


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(count: int, radius: float, size: int, rng: Random) -> tuple[Floats, Ints]:
    labels = _in_turn(size, count)
    return _polar(radius, 1.22 * np.pi + 2 * np.pi * labels / count), labels


def _moons(size: int, rng: Random) -> tuple[Floats, Ints]:
    labels = _in_turn(size, 2)
    upper = _polar(2.0, rng.uniform(0, np.pi, size)) - np.array([1.0, 0.5])
    return upper * (1 - 2 * labels[:, None]), labels


def _circles(size: int, rng: Random) -> tuple[Floats, Ints]:
    labels = _in_turn(size, 2)
    return _polar(2.6 - 1.6 * labels, rng.uniform(0, 2 * np.pi, size)), labels


def _quadrants(size: int, rng: Random) -> tuple[Floats, Ints]:
    corners, labels = _gate((0, 1, 1, 0), size, rng)
    return (2 * corners - 1) * rng.uniform(0.3, 2.8, (size, 2)), labels


def _spirals(size: int, rng: Random) -> tuple[Floats, Ints]:
    labels = _in_turn(size, 2)
    along = np.linspace(0.01, 1, size) ** 0.65
    return _polar(3.2 * along, 3 * np.pi * along + np.pi * labels), labels


def _gate(truth_table: tuple[int, ...], size: int, rng: Random) -> tuple[Floats, Ints]:
    inputs = len(truth_table).bit_length() - 1
    rows = _in_turn(size, len(truth_table))
    bits = (rows[:, None] >> np.arange(inputs)[::-1]) & 1
    return bits.astype(float), np.array(truth_table)[rows]


def _spread(size: int, rng: Random) -> tuple[Floats, Ints]:
    """One input from each equal slice of the range, so that there are no wide gaps."""
    x = -3 + 6 * (np.arange(size) + rng.random(size)) / size
    return x[:, None], np.zeros(size, np.intp)


def _tilted(size: int, rng: Random) -> tuple[Floats, Ints]:
    along = rng.normal(0, 1.4, (size, 1))
    return along * np.array([0.85, 0.53]) + np.array([0.4, 0.3]), np.zeros(size, np.intp)


def _line(x: Floats) -> Floats:
    return 0.7 * x + 0.5


def _sine(x: Floats) -> Floats:
    return 2 * np.sin(np.pi * x / 3)


GENERATORS = {
    "blobs": Generator("Two blobs", Task.CLASSIFY, partial(_blobs, 2, 1.9), 20, 0.75),
    "overlap": Generator("Overlapping blobs", Task.CLASSIFY, partial(_blobs, 2, 1.0), 200, 0.9),
    "three-blobs": Generator("Three blobs", Task.CLASSIFY, partial(_blobs, 3, 1.9), 60, 0.65, 3),
    "five-blobs": Generator("Five blobs", Task.CLASSIFY, partial(_blobs, 5, 2.2), 150, 0.55, 5),
    "moons": Generator("Moons", Task.CLASSIFY, _moons, 200, 0.35),
    "circles": Generator("Circles", Task.CLASSIFY, _circles, 200, 0.25),
    "xor": Generator("XOR", Task.CLASSIFY, _quadrants, 120, 0.1),
    "spirals": Generator("Spirals", Task.CLASSIFY, _spirals, 250, 0.08),
    "not-gate": Generator("NOT gate", Task.CLASSIFY, partial(_gate, (1, 0)), 2, 0.0),
    "and-gate": Generator("AND gate", Task.CLASSIFY, partial(_gate, (0, 0, 0, 1)), 4, 0.0),
    "or-gate": Generator("OR gate", Task.CLASSIFY, partial(_gate, (0, 1, 1, 1)), 4, 0.0),
    "xor-gate": Generator("XOR gate", Task.CLASSIFY, partial(_gate, (0, 1, 1, 0)), 4, 0.0),
    "line": Generator("Line", Task.REGRESS, _spread, 20, 0.5, truth=_line),
    "outliers": Generator("Outliers", Task.REGRESS, _spread, 30, 0.3, truth=_line, outliers=0.1),
    "sine": Generator("Sine", Task.REGRESS, _spread, 30, 0.45, truth=_sine),
    "tilted": Generator("Tilted Gaussian", Task.PROJECT, _tilted, 50, 0.5),
    "clusters": Generator("Clusters", Task.PROJECT, partial(_blobs, 3, 1.8), 120, 0.8),
}
