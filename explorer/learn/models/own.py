"""The user's own estimator. It lives outside the scene, which holds only its name."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from explorer.data.dataset import Task
from explorer.data.errors import InputError
from explorer.learn.adapter import Adapter
from explorer.learn.model import Model, NoResult
from explorer.learn.recipe import STANDARDIZE

PREFIXES = {"own-classifier": Task.CLASSIFY, "own-regressor": Task.REGRESS}
_lent: dict[str, Any] = {}


class Own(Adapter):
    declared = (replace(STANDARDIZE, default=False),)

    def make_estimator(self) -> Any:
        if self.name not in _lent:
            raise NoResult(
                f"{self.title} was your own estimator, and a scene keeps only its name. "
                "Pass it to explorer.show again, or choose another model."
            )
        return copy.deepcopy(_lent[self.name])


@cache
def own_model_named(name: str) -> type[Model] | None:
    prefix, _, title = name.partition(":")
    if prefix not in PREFIXES or not title:
        return None
    return type("Own", (Own,), {"name": name, "title": title, "task": PREFIXES[prefix]})


@contextmanager
def lent(estimator: Any, task: Task) -> Iterator[str]:
    """Makes the estimator a model for the length of the block, and gives that model's name."""
    if isinstance(estimator, type) or not (
        hasattr(estimator, "fit") and hasattr(estimator, "predict")
    ):
        raise InputError("A model is a name, or an object with the methods fit and predict.")
    prefix = "own-regressor" if task is Task.REGRESS else "own-classifier"
    name = f"{prefix}:{type(estimator).__name__}"
    _lent[name] = estimator
    try:
        yield name
    finally:
        _lent.pop(name, None)
