"""Writes a short NumPy script that repeats a run, with only the lines that this run needs."""

from collections.abc import Callable
from typing import Any

from explorer.data.errors import InputError
from explorer.engine.moment import Standing
from explorer.engine.script import distances, linear
from explorer.engine.script.listing import Listing
from explorer.learn.linear import Linear
from explorer.learn.model import Model
from explorer.learn.models.kmeans import KMeans
from explorer.learn.models.knn import Knn
from explorer.learn.models.pca import Pca
from explorer.scene.scene import Scene

MAX_NUMBERS = 500_000  # Python needs about a kilobyte to compile each
WRITERS: dict[type[Model], Callable[[Listing, Any], None]] = {
    Linear: linear.write,
    Knn: distances.write_knn,
    Pca: distances.write_pca,
    KMeans: distances.write_kmeans,
}


def has_script(scene: Scene) -> bool:
    return issubclass(scene.kind, tuple(WRITERS))


def script(now: Standing, reveal_test: bool = False) -> str:
    """Of a run that has a result, up to this step."""
    if now.model.data.x.size > MAX_NUMBERS:
        raise InputError(
            f"A script holds its points, up to {MAX_NUMBERS:,} numbers, "
            f"and these are {now.model.data.x.size:,}. Use fewer points or columns."
        )
    listing = Listing(now, reveal_test)
    write = next(write for kind, write in WRITERS.items() if isinstance(now.model, kind))
    write(listing, now.model)
    return listing.text()
