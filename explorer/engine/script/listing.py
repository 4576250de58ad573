"""A script being written, and the parts that all scripts share.

A user's name enters a script only through `repr`, which leaves it no line break or open quote.
"""

import textwrap

import numpy as np
from numpy.typing import ArrayLike

from explorer.data.dataset import Role, Task
from explorer.engine.moment import Standing
from explorer.learn.features import Scaler
from explorer.learn.model import State

ROLES = {
    Role.TRAIN: ("training", ""),
    Role.VALIDATION: ("validation", "_val"),
    Role.TEST: ("test", "_test"),
}
WIDTH, MOST_LINES = 96, 12


class Listing:
    def __init__(self, now: Standing, reveal_test: bool) -> None:
        self.now, self.data = now, now.model.data
        self.imports: list[str] = []
        self._lines: list[str] = []
        self._roles = [
            role
            for role in Role
            if len(self.data.rows(role)) and (reveal_test or role is not Role.TEST)
        ]

    @property
    def first_state(self) -> State:
        return self.now.run.history.records[0].state

    @property
    def steps(self) -> range:
        """Those that lead from the first state to the present one."""
        return range(self.now.run.history.first_step + 1, self.now.step + 1)

    @property
    def origin(self) -> str:
        """Where the first state comes from, unless the model made it."""
        if self.steps.start > 1:
            return f"Training carries on from step {self.steps.start - 1}, where it was edited."
        start = self.now.run.scene.start
        is_by_hand = start and np.array_equal(start, self.first_state.weights)
        return "This start was set by hand." if is_by_hand else ""

    def add(self, *lines: str | None) -> None:
        """A paragraph. None is a line that this run does not need."""
        if kept := [line for line in lines if line is not None]:
            self._lines += ["", *kept]

    def define(self, signature: str, *body: str | None) -> None:
        self.add("", f"def {signature}:", *indented(*body), "")

    def add_points(self, classes: ArrayLike = ()) -> None:
        """`classes` are the labels that t counts through."""
        data, labels = self.data, np.asarray(classes, int)
        names = [data.class_names[label] for label in labels]
        lines = [f"# Data: {data.name!r}. The columns of x are {list(data.feature_names)!r}."]
        if data.task is Task.CLASSIFY:
            lines.append(f"classes = {names!r}  # t is a place in this list")
        elif data.task is Task.REGRESS:
            lines.append(f"# The target t is {data.target_name!r}.")
        for role in self._roles:
            rows, suffix = data.rows(role), ROLES[role][1]
            lines.append(array(f"x{suffix}", data.x[rows]))
            if data.task is Task.CLASSIFY:
                lines.append(array(f"t{suffix}", np.searchsorted(labels, data.labels[rows])))
            elif data.task is Task.REGRESS:
                lines.append(array(f"t{suffix}", data.t[rows]))
        self.add(*lines)

    def add_scaling(self, of: str, scaler: Scaler, centre: bool = True) -> None:
        """Defines `mean` and `std` over the training points."""
        is_constant = (np.isinf(scaler.deviation) if centre else scaler.deviation == 1).any()
        fix = "np.inf  # a constant column becomes 0" if centre else "1  # a constant is kept"
        self.add(
            "# Standardize by the training points.",
            f"mean = {of}.mean(axis=0)" if centre else None,
            f"std = {of}.std(axis=0)",
            f"std[np.ptp({of}, axis=0) == 0] = {fix}" if is_constant else None,
        )

    def add_scores(self) -> None:
        """Prints the task's own measure for each role. Needs `predict`, or `error` to project."""
        name, formula = {
            Task.CLASSIFY: ("accuracy", "np.mean(predict(x{0}) == t{0})"),
            Task.REGRESS: ("mse", "np.mean((predict(x{0}) - t{0}) ** 2)"),
            Task.PROJECT: ("reconstruction error", "error(x{0})"),
        }[self.data.task]
        roles = [ROLES[role] for role in self._roles]
        self._lines += [f'print("{role} {name}:", {formula.format(end)})' for role, end in roles]

    def text(self) -> str:
        # No name may come in the first two lines, where a comment can declare an encoding.
        title = f'"""{self.now.model.title}, as run in ML Explorer."""'
        standard = [*sorted(self.imports), ""] if self.imports else []
        text = "\n".join([title, "", *standard, "import numpy as np", *self._lines, ""])
        return text.replace("\n" * 4, "\n" * 3)


def indented(*lines: str | None) -> list[str]:
    return [f"    {line}" for line in lines if line is not None]


def array(name: str, values: ArrayLike) -> str:
    """An assignment, at full precision. A long one stays on one line, out of the reader's way."""
    numbers = repr(np.asarray(values).tolist())
    if len(numbers) < WIDTH - 20 or len(numbers) > WIDTH * MOST_LINES:
        return f"{name} = np.array({numbers})"
    items = [repr(item).replace(" ", "~") for item in np.asarray(values).tolist()]
    lines = textwrap.wrap(", ".join(items), WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join([f"{name} = np.array([", *indented(*lines), "])"]).replace("~", " ")
