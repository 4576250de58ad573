"""The prediction at every place of the data view: shaded regions, or a fitted curve."""

from collections.abc import Generator, Hashable, Iterator
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from explorer.data.arrays import Floats, Ints, Mask
from explorer.data.dataset import Task
from explorer.engine.contours import contours
from explorer.engine.moment import Moment, Standing
from explorer.engine.neighbour_map import neighbour_map
from explorer.engine.picture import Picture
from explorer.engine.shapes import LEVELS, Drawing, Lines, Phrase, Raster, Shape, curve
from explorer.engine.viewport import Viewport
from explorer.learn.model import State, Trait
from explorer.learn.models.knn import Knn
from explorer.learn.recipe import DEGREE

FLAT_TINT, EDGE_TINT = 150, LEVELS - 1  # the last level of a class's ramp is its full colour
DEEPEST_TINT, RAMPS = EDGE_TINT - 1, np.arange(10.0) * LEVELS
LIVE_SIDE, CHUNK_WORK = 200, 1e7
SLOW_SIDES, SLOW_SECONDS = (24, 72, 200, 600), 0.6


@dataclass(frozen=True)
class Regions(Picture[Drawing]):
    viewport: Viewport  # in the screen's own pixels

    def subject(self, moment: Moment) -> Hashable:
        return moment.now.run, moment.now.step

    def can_make(self, moment: Moment) -> bool:
        has_regions = moment.data.task is not Task.PROJECT or moment.scene.has(Trait.CLUSTERS)
        return moment.has_model and moment.scene.is_flat and has_regions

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
            # Each class beyond two has a boundary of its own to trace.
            most = LIVE_SIDE if np.count_nonzero(moment.data.class_counts) == 2 else 120
            side = int(np.clip(np.sqrt(CHUNK_WORK / now.model.point_work), 80, most))
            for lattice in (self.viewport.lattice(side), self.viewport.lattice(900)):
                shapes = yield from shading(now, now.state, lattice)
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


def fitted_curve(
    standing: Standing, viewport: Viewport, state: State | None = None
) -> list[Floats]:
    lattice = viewport.lattice(1000 if standing.model.point_work < 50_000 else 200)
    return curve(lattice.xs, standing.model.predict(state or standing.state, lattice.xs[:, None]))


def vote_map(standing: Standing, viewport: Viewport) -> Iterator[tuple[Ints, bool] | None]:
    """k-NN's class at each pixel, and whether that is exact yet."""
    model = standing.model_as(Knn)
    if model.data.dimensions == 1:
        row = model.predict(standing.state, viewport.xs[:, None])
        yield np.broadcast_to(row, (viewport.rows, viewport.columns)), True
        return
    axes = zip((viewport.xs, viewport.ys), model.scaler.mean, model.scaler.deviation, strict=True)
    xs, ys = ((values - mean) / deviation for values, mean, deviation in axes)
    classes = len(model.data.class_names)
    yield from neighbour_map(model.neighbours, xs, ys, model.k, model.by_distance, classes)


def shading(
    standing: Standing, state: State, lattice: Viewport
) -> Generator[None, None, list[Shape]]:
    """The regions' tint, then their boundary. Empty where the model divides nothing."""
    model = standing.model
    band = max(1, int(min(CHUNK_WORK / model.point_work, LIVE_SIDE**2) / lattice.columns))
    band = lattice.rows if lattice.rows <= max(80, band + 1) else band
    codes, paths = np.empty((lattice.rows, lattice.columns), np.uint16), []
    # Bands share a row, so that their boundaries join.
    for first in range(0, lattice.rows - 1, band):
        if first:
            yield None
        rows = slice(first, min(first + band + 1, lattice.rows))
        shade = model.shade(state, lattice.centres(rows)[:, : model.data.dimensions])
        if shade is None:
            return []
        tint = FLAT_TINT if shade.certainty is None else np.fmax(shade.certainty, 0) * DEEPEST_TINT
        codes[rows] = (RAMPS.take(shade.labels, mode="wrap") + tint).reshape(-1, lattice.columns)
        for lead in shade.leads:
            paths += contours(lead, lattice.band(rows))
        width = 2.0 if len(shade.leads) == 1 else 1.3
    return [
        Raster(codes, lattice.box, "classes", smooth=True, name="regions"),
        Lines(paths, width, name="boundary"),
    ]


def outline(
    standing: Standing, viewport: Viewport, state: State | None = None
) -> Generator[None, None, list[Floats]]:
    """Just the boundary or the fitted curve, of a pinned run or an earlier step."""
    traits = standing.model.traits
    if standing.model.task is Task.REGRESS:
        return fitted_curve(standing, viewport, state)
    if Trait.NEIGHBOURS in traits:
        for answer in vote_map(standing, viewport):
            if answer:
                labels = answer[0]
            yield None
        return [
            p
            for label in np.unique(labels)[1:]
            for p in contours((labels == label) - 0.5, viewport)
        ]
    if standing.model.task is Task.PROJECT and Trait.CLUSTERS not in traits:
        return []
    straight = Trait.LINE in traits and standing.model.settings[DEGREE] <= 1
    shapes = yield from shading(
        standing, state or standing.state, viewport.lattice(2 if straight else 80)
    )
    return [path for shape in shapes if isinstance(shape, Lines) for path in shape.paths]


def edges(labels: Ints) -> Mask:
    edges = np.zeros(labels.shape, bool)
    edges[1:] = labels[1:] != labels[:-1]
    edges[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    return edges
