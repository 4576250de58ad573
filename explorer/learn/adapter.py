"""Makes a model of any object with scikit-learn's `fit` and `predict`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Task, class_values
from explorer.learn.features import Scaler
from explorer.learn.model import Model, NoResult, State
from explorer.learn.recipe import STANDARDIZE
from explorer.learn.settings import Setting, Settings


class Adapter(Model):
    slow = True
    always_standardized = False
    declared: ClassVar[tuple[Setting[Any], ...]] = (STANDARDIZE,)

    def __init__(self, settings: Settings, seed: int) -> None:
        super().__init__(settings, seed)
        self.scaler = Scaler.fit(self.x, self.always_standardized or settings[STANDARDIZE])
        self._codes = _class_codes(self.data.class_names)
        arguments: list[Any] = [self.scaler.apply(self.x)]
        if self.task is Task.CLASSIFY:
            arguments.append(self._codes[self.data.labels[self.train]])
        elif self.task is Task.REGRESS:
            arguments.append(self.data.t[self.train])
        with self.blamed("fit"):
            self.estimator = self.make_estimator()
            self.estimator.fit(*arguments)

    def make_estimator(self) -> Any:
        """A fresh, unfitted one."""
        raise NotImplementedError

    def predict(self, state: State, x: Floats) -> Any:
        with self.blamed("predict"):
            answers = np.asarray(self.estimator.predict(self.scaler.apply(x)), float).ravel()
        if len(answers) != len(x) or not np.isfinite(answers).all():
            raise NoResult(f"{self.title} must predict one finite number per row, and did not.")
        if self.task is not Task.CLASSIFY:
            return answers
        matches = answers[:, None] == self._codes
        if not matches.any(axis=1).all():
            stray = answers[matches.any(axis=1).argmin()]
            raise NoResult(f"{self.title} predicted {stray:g}, which is not one of the classes.")
        return matches.argmax(axis=1)

    @contextmanager
    def blamed(self, method: str) -> Iterator[None]:
        """Someone else's fault is a result to show, not ours to crash on."""
        try:
            yield
        except NoResult:
            raise
        except (Exception, SystemExit) as error:
            fault = f"{type(error).__name__} in {method}: {error}"
            raise NoResult(f"{self.title} raised {fault}") from error


def _class_codes(names: tuple[str, ...]) -> Any:
    """Labels that are whole numbers stay themselves, since an estimator may count on −1 and 1."""
    values = class_values(names)
    return values if values.dtype.kind == "i" else np.arange(len(names))
