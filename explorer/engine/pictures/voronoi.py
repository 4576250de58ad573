"""The Voronoi cells: each holds the places to which one training point is the nearest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Floats
from explorer.engine.moment import Moment
from explorer.engine.picture import Follows, Picture
from explorer.engine.pictures.tracing import edges
from explorer.engine.shapes import CLEAR, LEVELS, Drawing, Lines, Phrase, Raster, diagonal
from explorer.engine.viewport import Viewport
from explorer.learn.models.knn import Knn

MOST_CELLS = 3000


@dataclass(frozen=True)
class Voronoi(Picture[Drawing]):
    follows = Follows.RUN
    viewport: Viewport

    def make(self, moment: Moment) -> Iterator[Drawing | None]:
        model = moment.now.model_as(Knn)
        if len(model.train) > MOST_CELLS:
            yield Drawing(caption=[Phrase(f"Cells are drawn for up to {MOST_CELLS:,} points.  ")])
        elif model.neighbours.order == 2 and model.scaler.unit.all():
            yield Drawing([Lines(self._straight_walls(model), opacity=0.35, name="cells")])
        else:
            yield from self._traced_walls(model)

    def _straight_walls(self, model: Knn) -> Floats:
        from scipy import spatial

        corners = model.scaler.apply(diagonal(self.viewport.box))
        sites = np.unique(model.neighbours.x, axis=0)
        middle = sites.mean(axis=0)
        size = np.abs(np.vstack([sites, corners]) - middle).max()
        # Far sites close the outer cells, and are never the nearest to a place in view.
        far = 10 * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
        cells = spatial.Voronoi(np.vstack([(sites - middle) / size, far]))
        real = cells.ridge_points.max(axis=1) < len(sites)
        walls = cells.vertices[np.array(cells.ridge_vertices)[real]]
        return model.scaler.undo(walls * size + middle)

    def _traced_walls(self, model: Knn) -> Iterator[Drawing | None]:
        """Under L1 and L∞ the walls bend, so each pixel is asked."""
        owners = np.empty((self.viewport.rows, self.viewport.columns), np.intp)
        for first in range(0, self.viewport.rows, 6):
            band = slice(first, first + 6)
            _, rows = model.nearest(self.viewport.centres(band), 1)
            owners[band] = rows.reshape(-1, self.viewport.columns)
            yield None
        codes = np.where(edges(owners), LEVELS - 1, CLEAR)
        yield Drawing([Raster(codes, self.viewport.box, "grey", opacity=0.35, name="cells")])
