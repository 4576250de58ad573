"""How well a model does. None of these includes the penalty."""

from typing import Any

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Role, Task
from explorer.learn.model import Model, State

METRIC_NAMES = {
    Task.CLASSIFY: "accuracy",
    Task.REGRESS: "mse",
    Task.PROJECT: "reconstruction_error",
}


def accuracy(predicted: Ints, labels: Ints | Floats) -> float:
    return int(np.count_nonzero(predicted == labels)) / len(labels)


def mse(predicted: Floats, targets: Floats) -> float:
    return float(np.mean((predicted - targets) ** 2))


def confusion(predicted: Ints, labels: Ints, classes: int) -> Ints:
    """Rows are the true classes, and columns the predicted ones."""
    return np.bincount(labels * classes + predicted, minlength=classes**2).reshape(classes, -1)


def log_likelihood(mean_square: Floats, variance: float, count: int) -> Floats:
    """Of `count` residuals with that mean square, under Gaussian noise of that variance."""
    result: Floats = -0.5 * count * (np.log(2 * np.pi * variance) + mean_square / variance)
    return result


def metric(model: Model, state: State, role: Role, predicted: Any = None) -> float:
    """The task's own measure, over the points of one role."""
    data, rows = model.data, model.data.rows(role)
    if data.task is Task.PROJECT:
        return model.cost(state, role)
    if predicted is None:
        predicted = model.predict_role(state, role)
    if data.task is Task.CLASSIFY:
        return accuracy(predicted, data.labels[rows])
    return mse(predicted, data.t[rows])
