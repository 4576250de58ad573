"""Short ways to train a scene, and points to train on."""

import numpy as np

from explorer.engine.result import result, run_to


def fitted(scene):
    return result(run_to(scene))


def built(scene):
    return scene.kind(scene.settings, scene.seed)


def plane(count=30, inputs=2, seed=0):
    """Inputs, and a noisy linear function of them."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, inputs))
    return x, x @ np.linspace(2, -1, inputs) + 0.5 + rng.normal(size=count)
