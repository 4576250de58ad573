"""A picture is a request for something to draw, and the recipe that makes it from a moment."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Generic, TypeVar

from explorer.engine.moment import Moment

T = TypeVar("T")


class Follows(Enum):
    """What must change for a picture to be outdated."""

    DATA = auto()
    PROBLEM = auto()
    RUN = auto()
    STEP = auto()


@dataclass(frozen=True)
class Picture(Generic[T]):
    """Its fields say how it is looked at. When only they change, the old value is still true."""

    follows: ClassVar[Follows] = Follows.STEP
    handicap: ClassVar[float] = 0.0  # seconds of work that other pictures get before it has more

    def subject(self, moment: Moment) -> Hashable:
        """Equal for two moments of which this picture is the same."""
        view = moment.scene.view
        match self.follows:
            case Follows.DATA:
                return moment.stage
            case Follows.PROBLEM:
                return moment.scene.problem_key()
            case Follows.RUN:
                return moment.now.run
        return moment.standings, moment.stage, view.overlays, view.angle

    def can_make(self, moment: Moment) -> bool:
        if self.follows is Follows.STEP:
            return moment.has_answer
        return self.follows is Follows.DATA or moment.has_model

    def is_heavy(self, moment: Moment) -> bool:
        """Whether a single chunk may block, and so must run aside."""
        return moment.large

    def make(self, moment: Moment) -> Iterator[T | None]:
        """Yields None between chunks of work, and each better version, coarse first."""
        raise NotImplementedError
