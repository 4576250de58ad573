"""The scripts of the models that go by distances: k-NN, PCA and k-means."""

from explorer.data.dataset import Task
from explorer.engine.script.listing import Listing, array
from explorer.learn.features import Scaler
from explorer.learn.models.kmeans import KMeans
from explorer.learn.models.knn import DISTANCE, Knn
from explorer.learn.models.pca import Pca
from explorer.learn.neighbours import DROPPED_BITS
from explorer.learn.recipe import STANDARDIZE

LENGTHS = {
    "l2": "np.sqrt(((X - query) ** 2).sum(axis=1))",
    "l1": "np.abs(X - query).sum(axis=1)",
    "linf": "np.abs(X - query).max(axis=1)",
}


def write_knn(listing: Listing, model: Knn) -> None:
    classify, bits = model.task is Task.CLASSIFY, 53 - DROPPED_BITS
    listing.add_points(range(len(model.data.class_names)))
    scaled = _scaled(listing, model.scaler)
    listing.add(
        f"k = {model.k}",
        f"X = {scaled}",
        "order = np.lexsort([t, *X.T[::-1]])  # equal distances go by coordinates, then by target",
        "X, T = X[order], t[order]",
    )
    weighted = model.by_distance
    if classify:
        verdict = [
            f"totals = np.bincount(T[nearest]{', votes' * weighted})",
            "return T[nearest][totals[T[nearest]].argmax()]  # a tie goes to the nearest",
        ]
    else:
        verdict = [f"return np.average(T[nearest]{', weights=votes' * weighted})"]
    listing.define(
        "vote(query)",
        f"distances = {LENGTHS[model.settings[DISTANCE]]}",
        "digits, power = np.frexp(distances)  # keep 12 digits, so that rounding settles no tie",
        f"distances = np.ldexp(np.floor(digits * 2**{bits} + 0.5), power - {bits})",
        'nearest = np.argsort(distances, kind="stable")[:k]',
        "touching = distances[nearest] == 0  # these share the whole vote" if weighted else None,
        "votes = touching * 1.0 if touching.any() else 1 / distances[nearest]"
        if weighted
        else None,
        *verdict,
    )
    listing.define("predict(x)", f"return np.array([vote(query) for query in {scaled}])")
    listing.add('print("k:", k)')
    listing.add_scores()


def write_pca(listing: Listing, model: Pca) -> None:
    listing.add_points()
    centred = _scaled(listing, model.axes.scaler)
    if centred == "x":
        listing.add("mean = x.mean(axis=0)")
        centred = "x - mean"
    is_wide = len(model.x) < model.data.dimensions
    padded = "singular = np.pad(singular, (0, len(directions) - len(singular)))"
    listing.add(
        f"K = {len(model.kept)}",
        f"_, singular, directions = np.linalg.svd({centred}, full_matrices={is_wide})",
        padded if is_wide else None,
        "variances = singular[:K] ** 2 / len(x)",
        "components = directions[:K]",
        "for component in components:  # the sign is free: make the largest entry positive",
        "    component *= np.sign(component[np.abs(component).argmax()])",
    )
    listing.define(
        "error(x)",
        f"centred = {centred}",
        "rebuilt = centred @ components.T @ components",
        "return ((centred - rebuilt) ** 2).sum(axis=1).mean()",
    )
    listing.add('print("variances:", variances)', 'print("components:", components)')
    listing.add_scores()


def write_kmeans(listing: Listing, model: KMeans) -> None:
    listing.add_points()
    scaled, first = _scaled(listing, model.scaler), listing.first_state
    listing.add(f"X = {scaled}")
    listing.define("gaps(X, centres)", "return ((X[:, None] - centres) ** 2).sum(axis=2)")
    if listing.origin:
        listing.add(f"# {listing.origin}", array("centres", model.centres(first.weights)))
    else:
        listing.add(
            "# k-means++: each centre is a point, drawn by its squared distance from those so far.",
            f"K = {len(model.centres(first.weights))}",
            f"rng = np.random.default_rng({model.seed})",
            "centres = X[[rng.integers(len(X))]]",
            "while len(centres) < K:",
            "    gap = gaps(X, centres).min(axis=1)",
            "    centres = np.vstack([centres, X[rng.choice(len(X), p=gap / gap.sum())]])",
        )
    listing.add(
        "# The points belong to the centres as they were at the last assignment.",
        array("assigned", model.centres(first.memory[0]))
        if first.memory
        else "assigned = centres.copy()",
    )
    if listing.steps:
        listing.add(
            f"for half_step in {listing.steps}:",
            "    if half_step % 2:  # assign",
            "        assigned = centres.copy()",
            "    else:  # move",
            "        cluster = gaps(X, assigned).argmin(axis=1)",
            "        for k in np.unique(cluster):",
            "            centres[k] = X[cluster == k].mean(axis=0)",
        )
    listing.define(
        "error(x)",
        f"X = {scaled}",
        "cluster = gaps(X, assigned).argmin(axis=1)",
        "return ((X - centres[cluster]) ** 2).sum(axis=1).mean()",
    )
    in_units = "centres" if scaled == "x" else "centres * x.std(axis=0) + mean"
    listing.add(f'print("centres:", {in_units})')
    listing.add_scores()


def _scaled(listing: Listing, scaler: Scaler) -> str:
    """The expression for x as the model sees it."""
    if not listing.now.model.settings[STANDARDIZE]:
        return "x"
    listing.add_scaling("x", scaler)
    return "(x - mean) / std"
