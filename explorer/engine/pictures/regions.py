"""The prediction at every place of the data view: shaded regions, or a fitted curve."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from explorer.data.dataset import Task
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Picture
from explorer.engine.pictures.tracing import (
    CHUNK_WORK,
    FLAT_TINT,
    LIVE_SIDE,
    edges,
    fitted_curve,
    shading,
    vote_map,
)
from explorer.engine.shapes import LEVELS, Drawing, Lines, Phrase, Raster
from explorer.engine.viewport import Viewport
from explorer.learn.model import Trait

EDGE_TINT = LEVELS - 1  # the last level of a class's ramp is its full colour
SLOW_SIDES, SLOW_SECONDS = (24, 72, 200, 600), 0.6


@dataclass(frozen=True)
class Regions(Picture[Drawing]):
    viewport: Viewport  # in the screen's own pixels

    def subject(self, moment: Moment) -> Hashable:
        return moment.now.run, moment.now.step

    def can_make(self, moment: Moment) -> bool:
        has_regions = moment.data.task is not Task.PROJECT or moment.scene.has(Trait.CLUSTERS)
        return moment.has_answer and moment.scene.is_flat and has_regions

    def is_heavy(self, moment: Moment) -> bool:
        return moment.now.model.slow or (moment.scene.has(Trait.NEIGHBOURS) and moment.large)

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        now = moment.now
        if moment.data.task is Task.REGRESS:
            yield Drawing([Lines(fitted_curve(now, self.viewport), 2.2, name="fit")])
        elif moment.scene.has(Trait.NEIGHBOURS):
            yield from self._vote_map(now)
        elif now.model.slow:
            yield from self._slow_map(now)
        else:
            yield from self._smooth_map(now)

    def _smooth_map(self, now: Standing) -> Iterator[Drawing | None]:
        """First at a size that keeps up with training, then finely."""
        # Each class beyond two has a boundary of its own to trace.
        most = LIVE_SIDE if np.count_nonzero(now.model.data.class_counts) == 2 else 120
        live = int(np.clip(np.sqrt(CHUNK_WORK / now.model.point_work), 80, most))
        for side in (live, 900):
            shapes = yield from shading(now, now.state, self.viewport.lattice(side))
            yield Drawing(shapes)

    def _vote_map(self, now: Standing) -> Iterator[Drawing | None]:
        for answer in vote_map(now, self.viewport):
            if answer is None:
                yield None
                continue
            labels, exact = answer
            codes = labels.astype(np.uint16) * LEVELS + np.uint16(FLAT_TINT)
            codes += edges(labels) * np.uint16(EDGE_TINT - FLAT_TINT)
            note = [] if exact else [Phrase("The map is coarse while it is being refined.  ")]
            yield Drawing([Raster(codes, self.viewport.box, "classes", name="regions")], note)

    def _slow_map(self, now: Standing) -> Iterator[Drawing | None]:
        """Nothing is known of its speed, so it is refined for as long as that stays bearable."""
        for side in SLOW_SIDES:
            began, lattice = perf_counter(), self.viewport.lattice(side)
            shapes = yield from shading(now, now.state, lattice)
            coarse = [Phrase(f"The map is coarse: {lattice.columns} × {lattice.rows} samples.  ")]
            yield Drawing(shapes, coarse if side < SLOW_SIDES[-1] and shapes else [])
            if perf_counter() - began > SLOW_SECONDS:
                return
