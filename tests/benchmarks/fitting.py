"""`explorer.fit` and the command line against scikit-learn doing the same job, scores included."""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from time import perf_counter

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

import explorer
from tests.scenes import named

SIZES = (20, 2000, 100_000)
PEER_SCRIPT = """
import sys, numpy as np
from sklearn.linear_model import LogisticRegression
table = np.loadtxt(sys.argv[1], delimiter=",")
print(LogisticRegression(C=1e9).fit(table[:, :-1], table[:, -1]).score(table[:, :-1], table[:, -1]))
"""


def seconds(call):
    """The best of a few, or one where that takes long."""
    times = []
    while len(times) < 5 and sum(times) < 1.5:
        began = perf_counter()
        call()
        times.append(perf_counter() - began)
    return min(times)


def compared(ours, theirs):
    ours, theirs = seconds(ours), seconds(theirs)
    return f"{1000 * ours:,.1f} ms, {theirs / ours:.1f}×"


def problem(size):
    rng = np.random.default_rng(size)
    x = rng.normal(size=(size, 4)) @ rng.normal(size=(4, 4)) + 4 * rng.integers(3, size=(size, 1))
    z = (x - x.mean(axis=0)) @ rng.normal(size=4)
    return x, z + rng.normal(size=size), (z / z.std() + rng.logistic(size=size) > 0).astype(int)


def jobs(size, folder):
    x, t, labels = problem(size)
    path = Path(folder, f"{size}.csv")
    np.savetxt(path, np.column_stack([x, labels]), "%.6g", ",")

    def fit(*arguments, **settings):
        return lambda: explorer.fit(*arguments, standardize=False, **settings)

    def run(*words):
        return lambda: subprocess.run([sys.executable, *words], capture_output=True, check=True)

    return {
        "Least squares": (
            fit(x, t, "linear-regression", optimizer="direct"),
            lambda: LinearRegression().fit(x, t).score(x, t),
        ),
        "Logistic regression, Newton against L-BFGS": (
            fit(x, labels, "linear-classifier", optimizer="newton"),
            lambda: LogisticRegression(C=np.inf, tol=1e-7).fit(x, labels).score(x, labels),
        ),
        "k-NN": (
            fit(x, labels, "knn"),
            lambda: KNeighborsClassifier().fit(x, labels).score(x, labels),
        ),
        "PCA": (fit(x, None, "pca"), lambda: PCA(2).fit(x)),
        "k-means": (
            fit(x, None, "kmeans"),
            lambda: KMeans(3, n_init=1, tol=0, random_state=0).fit(x),
        ),
        "`ml-explorer fit` on a CSV, against a script": (
            run(
                "-m",
                "explorer",
                "fit",
                path,
                "--model",
                "linear-classifier",
                "--set",
                "optimizer=newton",
            ),
            run("-c", PEER_SCRIPT, path),
        ),
    }


def measure():
    warnings.simplefilter("ignore")  # the peer warns that it was stopped where we asked
    data, epochs = named("circles", size=250).data, 200
    settings = {"hidden": "4,2", "optimizer": "sgd", "batch_size": 10, "steps": 25 * epochs}
    peer = MLPClassifier(
        (4, 2),
        "tanh",
        solver="sgd",
        batch_size=10,
        momentum=0,
        alpha=0,
        max_iter=epochs,
        n_iter_no_change=epochs,
    )
    yield (
        "Network 4,2, 200 epochs",
        compared(
            lambda: explorer.fit(data.x, data.labels, "network", **settings),
            lambda: peer.fit(data.x, data.labels),
        ),
    )
    with tempfile.TemporaryDirectory() as folder:
        by_size = [jobs(size, folder) for size in SIZES]
        for name in by_size[0]:
            yield name, *(compared(*each[name]) for each in by_size)
