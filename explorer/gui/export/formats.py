"""What is to be exported, and the limits on it."""

from dataclasses import dataclass

from explorer.data.errors import InputError
from explorer.gui.views import LOWER_VIEWS, UPPER_VIEWS
from explorer.gui.views.base import View
from explorer.gui.views.data import DataView
from explorer.scene.scene import Scene

WINDOW = "window"
VIEWS = {DataView.key: DataView} | {kind.key: kind for kind in UPPER_VIEWS + LOWER_VIEWS}
FORMATS = {"png": "PNG picture", "svg": "SVG vector drawing", "gif": "GIF of the run"}
USUAL_SCALES = {"png": 2.0, "svg": 2.0, "gif": 1.0}
USUAL_FIGURE, LEAST_FIGURE, LEAST_WINDOW = (800, 600), (360, 300), (1000, 600)
LEAST_SCALE, MOST_SCALE, MOST_SIDE = 0.25, 8.0, 4000
MOST_PIXELS = {"png": 40e6, "svg": 40e6, "gif": 5e6}
MOST_SVG_POINTS = 20_000  # each is some 400 bytes, in each view that shows it


@dataclass(frozen=True)
class Order:
    view: str  # a view's key, or WINDOW
    format: str
    size: tuple[int, int]  # as laid out, before scaling
    scale: float

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.size[0] * self.scale), round(self.size[1] * self.scale)

    def check(self, scene: Scene) -> None:
        """Refuses what cannot be drawn of this scene."""
        offered = [WINDOW, *views_of(scene)]
        if self.view not in offered:
            cause = "does not apply to this scene" if self.view in VIEWS else "does not exist"
            raise InputError(f"The view “{self.view}” {cause}. Choose from {', '.join(offered)}.")
        (width, height), least = self.size, least_size(self.view)
        if not (least[0] <= width <= MOST_SIDE and least[1] <= height <= MOST_SIDE):
            raise InputError(
                f"The size must be from {least[0]}x{least[1]} to {MOST_SIDE}x{MOST_SIDE}, "
                f"not {width}x{height}. The scale makes a picture smaller or larger."
            )
        if not LEAST_SCALE <= self.scale <= MOST_SCALE:
            raise InputError(f"The scale must be from {LEAST_SCALE:g} to {MOST_SCALE:g}.")
        (width, height), most = self.pixels, MOST_PIXELS[self.format]
        if width * height > most:
            raise InputError(
                f"{width:,} × {height:,} pixels is past the limit of {most / 1e6:g} million "
                f"for {self.format.upper()}. Lower the size or the scale."
            )
        if self.format == "svg" and len(scene.data) > MOST_SVG_POINTS:
            raise InputError(
                f"An SVG holds up to {MOST_SVG_POINTS:,} points, and there are "
                f"{len(scene.data):,}. Export a PNG."
            )


def views_of(scene: Scene) -> dict[str, str]:
    """The titles of those that apply, by key."""
    return {key: title_of(kind) for key, kind in VIEWS.items() if kind.applies(scene)}


def title_of(kind: type[View]) -> str:
    return f"{kind.group}: {kind.title.lower()}" if kind.group else kind.title


def least_size(view: str) -> tuple[int, int]:
    return LEAST_WINDOW if view == WINDOW else LEAST_FIGURE
