"""Time the exact k-NN map, trees included, against scikit-learn's predict on the same pixels."""

from itertools import product
from time import perf_counter

import numpy as np
from sklearn.datasets import make_blobs, make_moons
from sklearn.neighbors import KNeighborsClassifier

from explorer.engine.neighbour_map import neighbour_map
from explorer.learn.neighbours import Neighbours


def two_moons(count):
    return make_moons(count, noise=0.2, random_state=0)


def five_classes(count):
    angles = np.arange(5) * 2 * np.pi / 5
    return make_blobs(count, centers=4 * np.c_[np.cos(angles), np.sin(angles)], random_state=0)


def pure_noise(count):
    random = np.random.default_rng(0)
    return random.random((count, 2)), random.integers(2, size=count)


def pixels_around(x, columns, rows):
    margin = 0.05 * np.ptp(x, axis=0)
    low, high = x.min(axis=0) - margin, x.max(axis=0) + margin
    return np.linspace(low[0], high[0], columns), np.linspace(low[1], high[1], rows)


def time_map(x, labels, xs, ys, k, repeats=5):
    """The image, then the whole time and the longest chunk, each the best of a few runs."""
    runs = []
    for _ in range(repeats):
        times = [perf_counter()]
        neighbours = Neighbours(x, labels)
        times.append(perf_counter())
        for result in neighbour_map(neighbours, xs, ys, k, False, labels.max() + 1):
            times.append(perf_counter())
            image = result and result[0]
        runs.append(np.diff(times))
        if np.sum(runs) > 0.5:
            break
    return image, np.sum(runs, axis=1).min(), np.min(runs, axis=0)[1:].max()


def against_scikit_learn(x, labels, k):
    xs, ys = pixels_around(x, 768, 768)
    pixels = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    peer = KNeighborsClassifier(k, n_jobs=-1).fit(x, labels)
    start = perf_counter()
    expected = peer.predict(pixels)
    theirs = perf_counter() - start
    image, ours, _ = time_map(x, labels, xs, ys, k)

    # scikit-learn gives a tied vote to the lowest class, so only clear votes must agree.
    differing = pixels[image.ravel() != expected]
    wrong = 0
    if len(differing):
        shares = np.sort(peer.predict_proba(differing))
        wrong = np.count_nonzero(shares[:, -1] > shares[:, -2])
    return f"{ours * 1e3:.0f} ms, {theirs / ours:.0f}x scikit-learn, {wrong} pixels differ"


def measure() -> list[tuple[str, str]]:
    results = []
    for data, count, k in product([two_moons, five_classes, pure_noise], [200, 20_000], [5, 15]):
        label = f"768x768 k-NN map, {data.__name__.replace('_', ' ')}, {count:,} points, k = {k}"
        results.append((label, against_scikit_learn(*data(count), k)))
    for count, k in [(200, 5), (20_000, 5), (100_000, 5), (20_000, 200)]:
        x, labels = two_moons(count)
        _, whole, longest = time_map(x, labels, *pixels_around(x, 620, 560), k)
        label = f"620x560 k-NN map, two moons, {count:,} points, k = {k}"
        results.append((label, f"{whole * 1e3:.0f} ms, longest chunk {longest * 1e3:.0f} ms"))
    return results


if __name__ == "__main__":
    for label, result in measure():
        print(f"{label:<58}{result}")
