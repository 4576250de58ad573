"""The kinds of setting. Controls, `--set`, validation and files all follow one declaration."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, TypeVar, cast

from explorer.data.dataset import Dataset, Split
from explorer.data.errors import InputError

T = TypeVar("T")
Value = bool | int | float | str | tuple[int, ...] | None


class Group(StrEnum):
    """The course's recipe, in the order that the controls follow."""

    DATA = "Data"
    MODEL = "Model"
    LOSS = "Loss"
    PENALTY = "Regularizer"
    OPTIMIZER = "Optimizer"


@dataclass(frozen=True, kw_only=True, eq=False)
class Setting(Generic[T]):
    key: str
    label: str
    group: Group
    help: str
    default: T | Callable[[Settings], T]
    default_rule: str = "as the dataset has it"  # in words, where the default is a function
    symbol: str = ""
    applies: Callable[[Settings], bool] = lambda settings: True
    restarts: bool = False  # a change gives the weights another meaning

    @property
    def valid(self) -> str:
        """The accepted values, in words."""
        raise NotImplementedError

    def read(self, text: str) -> T:
        """Raises ValueError where the text is not one of the accepted values."""
        raise NotImplementedError

    def text(self, value: T) -> str:
        return str(value)

    def parse(self, raw: object) -> T:
        """Validates a value that was typed, read from a file or passed from Python."""
        text = ",".join(map(str, raw)) if isinstance(raw, list | tuple) else str(raw)
        try:
            return self.read(text.strip().lower())
        except (ValueError, OverflowError):
            raise InputError(f"{self.key} cannot be “{text}”. It takes {self.valid}.") from None


@dataclass(frozen=True, kw_only=True, eq=False)
class Switch(Setting[bool]):
    @property
    def valid(self) -> str:
        return "true or false"

    def read(self, text: str) -> bool:
        return bool(["false", "true"].index(text))

    def text(self, value: bool) -> str:
        return str(value).lower()


@dataclass(frozen=True, kw_only=True, eq=False)
class Choice(Setting[str]):
    options: Mapping[str, str]  # value: its title
    # Why an option makes no sense beside the other settings, or None where it does.
    objection: Callable[[str, Settings], str | None] = lambda option, settings: None

    @property
    def valid(self) -> str:
        return "one of " + ", ".join(self.options)

    def read(self, text: str) -> str:
        if text not in self.options:
            raise ValueError(text)
        return text

    def offered(self, settings: Settings) -> list[str]:
        return [option for option in self.options if not self.objection(option, settings)]


@dataclass(frozen=True, kw_only=True, eq=False)
class Number(Setting[T]):
    low: float
    high: float
    # The part of the range that the slider covers; the rest can be typed.
    slider: tuple[float, float] | Callable[[Settings], tuple[float, float]] | None = None
    logarithmic: bool = False
    whole: bool = False
    word: str = ""  # what None is called, where the setting may be None

    @property
    def valid(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        span = f"{kind} from {self.low:.12g} to {self.high:.12g}"
        return f"{span}, or {self.word}" if self.word else span

    def read(self, text: str) -> T:
        if self.word and text in (self.word, "none"):
            return cast(T, None)
        number = float(text.replace("−", "-"))
        if not self.low <= number <= self.high or (self.whole and number != math.floor(number)):
            raise ValueError(text)
        return cast(T, int(number) if self.whole else number)

    def text(self, value: T) -> str:
        return self.word if value is None else f"{value:.12g}"

    def slider_range(self, settings: Settings) -> tuple[float, float]:
        if callable(self.slider):
            return self.slider(settings)
        return self.slider or (self.low, self.high)


@dataclass(frozen=True, kw_only=True, eq=False)
class Layers(Setting[tuple[int, ...]]):
    most_layers: int
    most_units: int

    @property
    def valid(self) -> str:
        return f"up to {self.most_layers} counts from 1 to {self.most_units}, such as 4,2"

    def read(self, text: str) -> tuple[int, ...]:
        sizes = tuple(int(part) for part in text.replace(",", " ").split())
        if not 1 <= len(sizes) <= self.most_layers or min(sizes) < 1:
            raise ValueError(text)
        if max(sizes) > self.most_units:
            raise ValueError(text)
        return sizes

    def text(self, value: tuple[int, ...]) -> str:
        return ",".join(map(str, value))


@dataclass(frozen=True, kw_only=True, eq=False)
class Percentages(Setting[Split]):
    presets: Mapping[Split, str]

    @property
    def valid(self) -> str:
        return "three percentages that add up to 100, the first above 0, such as 60/20/20"

    def read(self, text: str) -> Split:
        train, validation, test = (int(part) for part in text.replace(",", "/").split("/"))
        if train + validation + test != 100 or train <= 0 or min(validation, test) < 0:
            raise ValueError(text)
        return train, validation, test

    def text(self, value: Split) -> str:
        return "/".join(map(str, value))


class Settings:
    """The value of every setting for one dataset: what was chosen, or else the default."""

    def __init__(
        self, data: Dataset, declared: Iterable[Setting[Any]], chosen: Mapping[str, Value]
    ) -> None:
        self.data = data
        self.declared = {setting.key: setting for setting in declared}
        self._chosen = chosen

    def __getitem__(self, setting: Setting[T]) -> T:
        # A model may declare its own variant of a setting, with other options or another default.
        own = self.declared.get(setting.key, setting)
        if setting.key in self.declared and setting.key in self._chosen:
            return cast(T, self._chosen[setting.key])
        return cast(T, own.default(self) if callable(own.default) else own.default)

    def applicable(self) -> list[Setting[Any]]:
        return [setting for setting in self.declared.values() if setting.applies(self)]
