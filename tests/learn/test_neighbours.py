from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from explorer.learn.neighbours import Neighbours, average, tally, vote_weights, winners

ORDERS = [1, 2, np.inf]


def brute_force(x, targets, query, k, order):
    distances = np.linalg.norm(x - query, ord=order, axis=1)
    rows = np.lexsort([targets, *x.T[::-1], distances])[:k]
    return distances[rows], rows


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("k", [1, 4, 30, 500])
@pytest.mark.parametrize(("features", "levels"), [(1, 9), (2, 4), (2, 30), (3, 10**6), (64, 2)])
def test_nearest_matches_brute_force_ties_included(order, k, features, levels):
    random = np.random.default_rng(0)
    x = random.integers(levels, size=(200, features)).astype(float)
    targets = random.integers(3, size=200)
    queries = random.integers(2 * levels, size=(25, features)) / 2
    found = Neighbours(x, targets, order).nearest(queries, k)
    for query, distances, rows in zip(queries, *found, strict=True):
        expected_distances, expected_rows = brute_force(x, targets, query, k, order)
        assert_allclose(distances, expected_distances, rtol=1e-12)
        assert_array_equal(x[rows], x[expected_rows])
        assert_array_equal(targets[rows], targets[expected_rows])
        assert len(set(rows)) == min(k, len(x))


@pytest.mark.parametrize("order", ORDERS)
def test_rounding_errors_do_not_settle_a_tie(order):
    neighbours = Neighbours(np.array([[0.3], [0.1]]), np.array([0, 1]), order)
    distances, rows = neighbours.nearest(np.array([[0.2]]), 2)
    assert distances[0, 0] == distances[0, 1]
    assert rows.tolist() == [[1, 0]]


def test_a_tall_pile_offers_its_lowest_targets_whatever_k_came_before():
    targets = np.random.default_rng(0).permutation(5000) / 2
    neighbours = Neighbours(np.ones((5000, 2)), targets)
    for k in [3, 7, 1]:
        _, rows = neighbours.nearest(np.zeros((1, 2)), k)
        assert_array_equal(targets[rows[0]], np.arange(k) / 2)
        assert len(neighbours.voters(k).x) == k


def test_one_point_and_no_queries():
    neighbours = Neighbours(np.array([[3.0, 4.0]]), np.array([1]))
    distances, rows = neighbours.nearest(np.zeros((1, 2)), 5)
    assert (distances.tolist(), rows.tolist()) == ([[5]], [[0]])
    distances, rows = neighbours.nearest(np.zeros((0, 2)), 5)
    assert winners(neighbours.targets[rows], vote_weights(distances, True), 2).shape == (0,)


def test_threads_may_ask_for_different_k_at_once():
    random = np.random.default_rng(0)
    x, targets = random.integers(5, size=(500, 2)).astype(float), random.random(500)
    queries, shared = 5 * random.random((50, 2)), Neighbours(x, targets)
    ks = [1, 9, 3, 20] * 5
    with ThreadPoolExecutor(2) as pool:
        for k, found in zip(ks, pool.map(lambda k: shared.nearest(queries, k), ks), strict=True):
            assert_array_equal(found, Neighbours(x, targets).nearest(queries, k))


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("weighting", ["uniform", "distance"])
def test_votes_and_averages_match_scikit_learn(order, weighting):
    random = np.random.default_rng(0)
    x, labels, values = random.normal(size=(150, 3)), np.arange(150) % 4, random.normal(size=150)
    queries = np.vstack([random.normal(size=(100, 3)), x[:10]])
    distances, rows = Neighbours(x, labels, order).nearest(queries, 7)
    weights = vote_weights(distances, weighting == "distance")

    votes = tally(labels[rows], weights, 4)
    classifier = KNeighborsClassifier(7, weights=weighting, p=order).fit(x, labels)
    assert_allclose(votes / votes.sum(axis=1, keepdims=True), classifier.predict_proba(queries))
    regressor = KNeighborsRegressor(7, weights=weighting, p=order).fit(x, values)
    assert_allclose(average(values[rows], weights), regressor.predict(queries), atol=1e-10)


def test_points_on_the_query_share_the_whole_vote():
    weights = vote_weights(np.array([[0.0, 0.0, 2.0], [1.0, 2.0, 4.0]]), by_distance=True)
    assert weights.tolist() == [[1, 1, 0], [1, 0.5, 0.25]]


def test_a_tied_vote_goes_to_the_tied_class_with_the_nearest_member():
    labels = np.array([[0, 2, 1, 1, 2], [0, 1, 2, 2, 1], [3, 0, 0, 0, 3], [4, 3, 2, 1, 0]])
    assert winners(labels, np.ones(labels.shape), 6).tolist() == [2, 1, 0, 4]
