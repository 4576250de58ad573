"""The real datasets that ship with the product."""

from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from explorer.data.assets import asset
from explorer.data.dataset import Dataset, Task
from explorer.data.errors import InputError

if TYPE_CHECKING:
    from explorer.data.tables.table import Table


@dataclass(frozen=True)
class Builtin:
    title: str
    description: str
    task: Task
    plot_columns: tuple[str, str]  # the two features that show it best
    target: str
    threshold: float | None = None  # makes classes of a numeric target


BUILTIN = {
    "auto-mpg": Builtin(
        "Auto MPG",
        "Fuel economy of 392 cars from 1970 to 1982; 23 mpg and above counts as good.",
        Task.REGRESS,
        ("weight", "horsepower"),
        target="mpg",
        threshold=23,
    ),
    "iris": Builtin(
        "Iris",
        "Petal and sepal sizes of 150 flowers of three species.",
        Task.CLASSIFY,
        ("petal_length", "petal_width"),
        target="species",
    ),
    "penguins": Builtin(
        "Palmer penguins",
        "Bills, flippers and weights of 342 penguins of three species.",
        Task.CLASSIFY,
        ("bill_length_mm", "bill_depth_mm"),
        target="species",
    ),
    "wine": Builtin(
        "Wine",
        "Thirteen measurements, on very different scales, of 178 wines from three cultivars.",
        Task.CLASSIFY,
        ("alcohol", "flavanoids"),
        target="cultivar",
    ),
    "digits": Builtin(
        "Handwritten digits",
        "1,797 digits, each a picture of 8 × 8 pixels.",
        Task.CLASSIFY,
        ("pixel_2_5", "pixel_5_2"),
        target="digit",
    ),
}


def load_builtin(name: str, task: Task | None = None) -> Dataset:
    """To regress on a dataset of classes is to predict its last measurement from the others."""
    from explorer.data.tables.choose import resolve_choice, to_dataset

    if name not in BUILTIN:
        raise InputError(f'There is no built-in dataset "{name}". Choose {", ".join(BUILTIN)}.')
    builtin, table = BUILTIN[name], builtin_table(name)
    task = task or builtin.task
    target, threshold = builtin.target, builtin.threshold
    if task is Task.REGRESS:
        threshold = None
        if table.columns[table.names.index(target)].kind == "text":
            target = [column.name for column in table.columns if column.kind == "number"][-1]
    return to_dataset(table, resolve_choice(table, task, None, target), threshold)


@cache
def builtin_table(name: str) -> "Table":
    from explorer.data.tables.read import read_text

    text = asset("datasets", f"{name}.csv").read_text(encoding="utf-8")
    return replace(read_text(text), name=BUILTIN[name].title)
