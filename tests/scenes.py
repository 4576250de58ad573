"""Short ways to make scenes."""

import numpy as np

from explorer.data.dataset import Task, make_dataset
from explorer.learn.models import model_named
from explorer.scene.opening import Options, open_source
from explorer.scene.sources import new_scene


def _spelled(settings):
    return {key.replace("_", "-"): value for key, value in settings.items()}


def named(source, model=None, **settings):
    return open_source(source, Options(model, _spelled(settings)))


def drawn(model, x, t=None, **settings):
    """A scene of these points, with the defaults that drawn points get."""
    task, x = model_named(model).task, np.asarray(x, float)
    if task is Task.CLASSIFY:
        names = tuple("ABCDEFGHIJ"[: max(2, int(np.max(t, initial=0)) + 1)])
        data = make_dataset(task, x, labels=t, class_names=names)
    else:
        data = make_dataset(task, x, values=t if task is Task.REGRESS else None)
    return new_scene(data, model).configured(_spelled(settings))
