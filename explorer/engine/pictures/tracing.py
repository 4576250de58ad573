"""A model's curve, regions and boundary over the data view, for any run at any step."""

from collections.abc import Generator, Iterator

import numpy as np

from explorer.data.arrays import Floats, Ints, Mask
from explorer.data.dataset import Task
from explorer.engine.contours import contours
from explorer.engine.moment import Standing
from explorer.engine.neighbour_map import neighbour_map
from explorer.engine.shapes import LEVELS, Lines, Raster, Shape, curve
from explorer.engine.viewport import Viewport
from explorer.learn.model import State, Trait
from explorer.learn.models.knn import Knn
from explorer.learn.recipe import DEGREE

FLAT_TINT, DEEPEST_TINT = 150, LEVELS - 2
RAMPS = np.arange(10.0) * LEVELS  # each class's first code
LIVE_SIDE, CHUNK_WORK = 200, 1e7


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
        return (yield from _vote_outline(standing, viewport))
    if standing.model.task is Task.PROJECT and Trait.CLUSTERS not in traits:
        return []
    straight = Trait.LINE in traits and standing.model.settings[DEGREE] <= 1
    lattice = viewport.lattice(2 if straight else 80)
    shapes = yield from shading(standing, state or standing.state, lattice)
    return [path for shape in shapes if isinstance(shape, Lines) for path in shape.paths]


def _vote_outline(standing: Standing, viewport: Viewport) -> Generator[None, None, list[Floats]]:
    for answer in vote_map(standing, viewport):
        if answer:
            labels, _ = answer
        yield None
    regions = (labels == label for label in np.unique(labels)[1:])
    return [path for inside in regions for path in contours(inside - 0.5, viewport)]


def edges(labels: Ints) -> Mask:
    """The pixels that differ from the one below or the one to the left."""
    differs = np.zeros(labels.shape, bool)
    differs[1:] = labels[1:] != labels[:-1]
    differs[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    return differs
