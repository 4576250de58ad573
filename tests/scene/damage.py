"""Scenes with every part in use, and seeded damage to their files."""

import json
import random
from dataclasses import replace

import numpy as np

from explorer.engine.result import run_to
from explorer.scene.file import encode_scene
from explorer.scene.scene import Resume
from tests.scenes import drawn, named

ODD_VALUES = (
    *(None, True, "", "nan", "<b>x", "globe", [], {}, [[]], [1e300] * 5, [0, 0]),
    *(-1, 0, 1, 2, 9, 10**6, 10**30, 0.5, -1e9, 1e-300, 1e99, 1e149, 1e308),
)


def in_mid_run(scene, resume_at=5, step=9):
    state = run_to(scene, resume_at).state
    return replace(scene, resume=Resume(resume_at, state._replace(move=None)), step=step)


def ten_classes():
    labels = np.arange(60) % 10
    x = np.column_stack([np.cos(labels * 0.6), np.sin(labels * 0.6)]) * 3
    x += np.random.default_rng(0).normal(0, 0.3, x.shape)
    scene = drawn("softmax", x, labels, steps=30, split="60/20/20").pinned()
    return in_mid_run(scene.with_setting("optimizer", "adam"))


def damaged_files(count):
    """Each has one value replaced or removed."""
    scenes = (
        ten_classes(),
        in_mid_run(named("blobs", optimizer="momentum", steps=30).pinned()),
        in_mid_run(named("xor", "perceptron", steps=30)),
        named("line", steps=30).with_start([1, 2]),
        in_mid_run(named("clusters", "kmeans"), 1, 2),
        named("tilted").viewed(angle=30.0),
    )
    looks = {"query": (0.5, 0.5), "cameras": {"data": (-4.0, 4.0, -3.0, 3.0, 1.0)}}
    texts, rng = [encode_scene(scene.viewed(**looks)) for scene in scenes], random.Random(0)
    for _ in range(count):
        holder = record = json.loads(rng.choice(texts))
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (holder[key] and isinstance(holder[key], dict | list)) or rng.random() < 0.1:
                break
            holder = holder[key]
        if rng.random() < 0.1:
            del holder[key]
        else:
            holder[key] = rng.choice(ODD_VALUES)
        yield json.dumps(record)
