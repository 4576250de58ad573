"""More model families, from scikit-learn. It is imported only when one is picked."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from threading import Lock
from typing import Any

import numpy as np

from explorer.data.arrays import Floats, Ints
from explorer.data.dataset import Task
from explorer.learn.adapter import Adapter
from explorer.learn.model import ONE_CLASS, NoResult, Shade, State, Trait, shade_by_scores
from explorer.learn.models.kmeans import CLUSTERS
from explorer.learn.recipe import STANDARDIZE
from explorer.learn.settings import Choice, Group, Number


def _count(key: str, label: str, help: str, default: int, high: int) -> Number[int]:
    return Number(
        key=key,
        label=label,
        group=Group.MODEL,
        help=help,
        default=default,
        low=1,
        high=high,
        whole=True,
    )


def _scale(
    key: str, label: str, help: str, default: float, low: float, high: float
) -> Number[float]:
    return Number(
        key=key,
        label=label,
        group=Group.MODEL,
        help=help,
        default=default,
        low=low,
        high=high,
        logarithmic=True,
    )


DEPTH = _count("depth", "Depth", "The most questions asked about a point.", 4, 30)
LEAF = _count("leaf", "Smallest leaf", "The fewest training points behind an answer.", 1, 50)
TREES = _count("trees", "Trees", "How many trees vote, each grown on a resample.", 30, 300)
SLACK = _scale("c", "Penalty C", "What a point inside the margin costs.", 1.0, 1e-3, 1e3)
GAMMA = _scale("gamma", "Sharpness γ", "How fast the kernel falls with distance.", 0.5, 1e-3, 1e2)
SMOOTHING = _scale("smoothing", "Smoothing", "Widens each Gaussian.", 1e-9, 1e-9, 10)
SHRINKAGE = _scale("shrinkage", "Shrinkage", "Pulls each covariance toward I.", 1e-3, 1e-3, 1)
RADIUS = _scale("radius", "Radius ε", "How near a point must be to be a neighbour.", 0.5, 1e-3, 1e3)
CROWD = _count("crowd", "Core size", "The neighbours that a core point needs.", 5, 50)
KERNEL = Choice(
    key="kernel",
    label="Kernel",
    group=Group.MODEL,
    help="How alike two points count as.",
    options={"rbf": "Gaussian", "poly": "Cubic", "linear": "Linear"},
    default="rbf",
)
PRIORS = Choice(
    key="priors",
    label="Priors",
    group=Group.MODEL,
    help="How likely each class is before the inputs are seen.",
    options={"counts": "Class shares", "equal": "Equal"},
    default="counts",
)
COVARIANCE = Choice(
    key="covariance",
    label="Shape",
    group=Group.MODEL,
    help="The ellipses that the Gaussians may take.",
    options={"full": "Any", "tied": "All alike", "diag": "Along the axes", "spherical": "Round"},
    default="full",
)


class _Hush:
    """Silences warnings while any thread is inside. Overlapping `catch_warnings` never lets go."""

    def __init__(self) -> None:
        self._lock, self._inside, self._filters = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._filters.enter_context(warnings.catch_warnings(action="ignore"))
            self._inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._filters.close()


_HUSH = _Hush()


class Sklearn(Adapter):
    task = Task.CLASSIFY
    available = find_spec("sklearn") is not None

    def build(self, path: str, **parameters: Any) -> Any:
        if not self.available:
            raise NoResult(f"{self.title} needs scikit-learn. Install the sklearn extra.")
        if self.task is Task.CLASSIFY and np.ptp(self.data.labels[self.train]) == 0:
            raise NoResult(ONE_CLASS)
        module, _, name = path.rpartition(".")
        return getattr(import_module(f"sklearn.{module}"), name)(**parameters)

    @contextmanager
    def blamed(self, method: str) -> Iterator[None]:
        """What its warnings would say that matters, `remarks` says."""
        with super().blamed(method), _HUSH:
            yield

    @property
    def priors(self) -> Floats | None:
        count = len(np.unique(self.data.labels[self.train]))
        return np.full(count, 1 / count) if self.settings[PRIORS] == "equal" else None


class DecisionTree(Sklearn):
    name, title = "tree", "Decision tree"
    declared = (DEPTH, LEAF)
    always_standardized = True  # units mean nothing to a tree, but this one keeps only 7 digits

    def make_estimator(self) -> Any:
        return self.build(
            "tree.DecisionTreeClassifier",
            max_depth=self.settings[DEPTH],
            min_samples_leaf=self.settings[LEAF],
            random_state=self.seed,
        )


class RandomForest(Sklearn):
    name, title = "forest", "Random forest"
    declared = (TREES, DEPTH, LEAF)
    always_standardized = True

    def make_estimator(self) -> Any:
        return self.build(
            "ensemble.RandomForestClassifier",
            n_estimators=self.settings[TREES],
            max_depth=self.settings[DEPTH],
            min_samples_leaf=self.settings[LEAF],
            random_state=self.seed,
        )


class KernelSvm(Sklearn):
    name, title = "svm", "Kernel SVM"
    traits = frozenset({Trait.DISTANCES})
    declared = (STANDARDIZE, KERNEL, SLACK, replace(GAMMA, applies=lambda s: s[KERNEL] != "linear"))

    def make_estimator(self) -> Any:
        kernel, slack, gamma = self.settings[KERNEL], self.settings[SLACK], self.settings[GAMMA]
        most = max(1_000_000, 10 * len(self.train))  # on unscaled inputs it may never finish
        return self.build("svm.SVC", kernel=kernel, C=slack, gamma=gamma, coef0=1.0, max_iter=most)

    def remarks(self) -> list[str]:
        unfinished = "The solver gave up before it converged. Standardize, or lower C."
        return [unfinished] if self.estimator.fit_status_ else []

    def singled_out(self) -> tuple[Ints, str]:
        return self.train[self.estimator.support_], "support vectors"


class NaiveBayes(Sklearn):
    name, title = "naive-bayes", "Naive Bayes"
    declared = (STANDARDIZE, SMOOTHING, PRIORS)

    def make_estimator(self) -> Any:
        smoothing = self.settings[SMOOTHING]
        if not np.ptp(self.x, axis=0).any():
            raise NoResult("The training points are all in one place. Add some elsewhere.")
        return self.build("naive_bayes.GaussianNB", var_smoothing=smoothing, priors=self.priors)


class Qda(Sklearn):
    name, title = "qda", "Quadratic discriminant"
    declared = (STANDARDIZE, SHRINKAGE, PRIORS)

    def make_estimator(self) -> Any:
        path = "discriminant_analysis.QuadraticDiscriminantAnalysis"
        estimator = self.build(path, reg_param=self.settings[SHRINKAGE], priors=self.priors)
        counts, needed = np.bincount(self.data.labels[self.train]), max(2, self.data.dimensions)
        if counts[counts > 0].min() < needed:
            raise NoResult(f"Each class needs {needed} training points for its Gaussian. Add more.")
        return estimator


class GaussianMixture(Sklearn):
    name, title = "gmm", "Gaussian mixture"
    task = Task.PROJECT
    traits = frozenset({Trait.CLUSTERS, Trait.DISTANCES})
    declared = (STANDARDIZE, replace(CLUSTERS, help="How many Gaussians are mixed."), COVARIANCE)

    def make_estimator(self) -> Any:
        if len(self.train) < (needed := max(2, self.settings[CLUSTERS])):
            raise NoResult(f"This mixture needs {needed} training points. Add more.")
        return self.build(
            "mixture.GaussianMixture",
            n_components=self.settings[CLUSTERS],
            covariance_type=self.settings[COVARIANCE],
            reg_covar=1e-6 * (self.scaler.apply(self.x).var(axis=0).mean() or 1.0),  # in any units
            random_state=self.seed,
        )

    def predict(self, state: State, x: Floats) -> Ints:
        """The likeliest Gaussian's number."""
        return np.asarray(super().predict(state, x), np.intp)

    def clusters(self, state: State) -> Ints:
        return self.predict(state, self.data.x)

    def remarks(self) -> list[str]:
        return [] if self.estimator.converged_ else ["The fit stopped before it converged."]

    def shade(self, state: State, x: Floats) -> Shade:
        with self.blamed("predict"):
            shares = self.estimator.predict_proba(self.scaler.apply(x))
        return shade_by_scores(np.arange(shares.shape[1]), shares, shares.max(axis=1) ** 2)


class Dbscan(Sklearn):
    name, title = "dbscan", "DBSCAN"
    task = Task.PROJECT
    traits = frozenset({Trait.CLUSTERS, Trait.DISTANCES})
    declared = (STANDARDIZE, RADIUS, CROWD)
    MOST_POINTS = 20_000  # it may hold every pair of points in memory

    def make_estimator(self) -> Any:
        if len(self.train) > self.MOST_POINTS:
            raise NoResult(f"DBSCAN takes up to {self.MOST_POINTS:,} training points.")
        radius, crowd = self.settings[RADIUS], self.settings[CROWD]
        return self.build("cluster.DBSCAN", eps=radius, min_samples=crowd)

    def clusters(self, state: State) -> Ints:
        clusters = super().clusters(state)
        clusters[self.train] = self.estimator.labels_
        return clusters

    def predict(self, state: State, x: Floats) -> Any:
        raise NoResult("DBSCAN groups the points that it was given, and predicts no others.")

    def shade(self, state: State, x: Floats) -> None:
        return None

    def remarks(self) -> list[str]:
        labels = self.estimator.labels_
        return [f"Clusters: {labels.max() + 1}. Grey points of noise: {np.sum(labels < 0):,}."]


SKLEARN_MODELS = (DecisionTree, RandomForest, KernelSvm, NaiveBayes, Qda, GaussianMixture, Dbscan)
