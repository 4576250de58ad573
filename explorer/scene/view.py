"""How a scene is looked at. None of this changes what is learned."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

DATA_CAMERA = "data"
SLICE_AT = "slice-at"  # the camera that holds the user's choice of slice


class Overlay(StrEnum):
    """Something that can be switched on in a view."""

    RESIDUALS = "residuals"
    SQUARES = "squares"
    TRUTH = "truth"
    NOISE = "noise"
    NORMAL = "normal"
    VORONOI = "voronoi"
    LEAST_SQUARES = "least-squares"
    COLLAPSE = "collapse"
    TEST = "test"
    FAN = "fan"
    LOG_SCALE = "log-scale"
    BY_EXAMPLES = "by-examples"
    TUNE_PENALTY = "tune-penalty"


USUAL_OVERLAYS = frozenset({Overlay.RESIDUALS, Overlay.TRUTH, Overlay.NORMAL, Overlay.FAN})


@dataclass(frozen=True)
class View:
    axes: tuple[int, int] = (0, 1)  # the columns, or the components, that the data view plots
    components: bool = False
    overlays: frozenset[Overlay] = USUAL_OVERLAYS
    angle: float | None = None  # of a line turned by hand, in degrees, to compare with PCA's
    query: tuple[float, float] | None = None  # where the pointer last asked for a prediction
    upper: str = ""  # the open tabs; empty for the first that applies
    lower: str = ""
    cameras: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # by view

    def with_overlay(self, overlay: Overlay, on: bool) -> View:
        return replace(
            self, overlays=self.overlays | {overlay} if on else self.overlays - {overlay}
        )

    def with_camera(self, view: str, camera: tuple[float, ...] | None) -> View:
        """Without a camera, a view aims itself."""
        others = {key: value for key, value in self.cameras.items() if key != view}
        return replace(self, cameras=others if camera is None else {**others, view: camera})
