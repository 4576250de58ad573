import numpy as np
import pytest
from sklearn import cluster, decomposition, linear_model, neighbors

from explorer.engine.result import result, run_to
from explorer.learn.neighbours import Neighbours
from tests.learn.fitting import built, fitted, plane
from tests.scenes import drawn

N = 60
X, Y = plane(N, 3)
X += [1, 0, -0.5]
TWO, THREE = (Y > 0.5).astype(int), np.digitize(Y, [-0.5, 1.5])


def assert_same_weights(printed, oracle):
    assert printed["status"] in ("converged", "solved")
    assert np.ravel(printed["weights"]) == pytest.approx(oracle.coef_.ravel(), rel=2e-5, abs=2e-5)
    assert np.ravel(printed["bias"]) == pytest.approx(
        np.ravel(oracle.intercept_), rel=2e-5, abs=2e-5
    )


@pytest.mark.parametrize("optimizer", ["direct", "newton", "gd", "momentum", "adam"])
def test_ridge(optimizer):
    printed = fitted(drawn("linear-regression", X, Y, l2=0.2, optimizer=optimizer))
    oracle = linear_model.Ridge(0.2 * N).fit(X, Y)
    assert_same_weights(printed, oracle)
    assert printed["penalty"] == pytest.approx(0.1 * oracle.coef_ @ oracle.coef_, rel=1e-4)
    assert printed["train"]["mse"] == pytest.approx(2 * printed["cost"])


def test_ridge_with_a_penalized_bias_is_the_textbook_formula():
    scene = drawn("linear-regression", X, Y, l2=0.2, optimizer="direct", penalize_bias=True)
    printed, ones = fitted(scene), np.column_stack([np.ones(N), X])
    expected = np.linalg.solve(ones.T @ ones + 0.2 * N * np.eye(4), ones.T @ Y)
    assert [printed["bias"], *printed["weights"]] == pytest.approx(expected)


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])
def test_lasso_reaches_exact_zeros(optimizer):
    scene = drawn("linear-regression", X, Y, l1=0.8, optimizer=optimizer)
    printed, oracle = fitted(scene), linear_model.Lasso(0.8, tol=1e-12).fit(X, Y)
    assert_same_weights(printed, oracle)
    assert printed["weights"].count(0) == np.sum(oracle.coef_ == 0) > 0
    assert built(scene).optimum()[1:] == pytest.approx(oracle.coef_)


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
@pytest.mark.parametrize("l2", [0, 0.05])
@pytest.mark.parametrize(("name", "t"), [("linear-classifier", TWO), ("softmax", THREE)])
def test_logistic_and_softmax_regression(name, t, l2, optimizer):
    printed = fitted(drawn(name, X, t, l2=l2, optimizer=optimizer, start="zero", steps=50_000))
    oracle = linear_model.LogisticRegression(C=1 / (N * l2 or 1e-12), tol=1e-12, max_iter=1000)
    assert_same_weights(printed, oracle.fit(X, t))
    assert printed["train"]["accuracy"] == oracle.score(X, t)


@pytest.mark.parametrize("inputs", [2, 64])
@pytest.mark.parametrize(("distance", "order"), [("l1", 1), ("l2", 2), ("linf", np.inf)])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_neighbours(inputs, distance, order, weights):
    (x, y), (queries, _) = plane(150, inputs), plane(140, inputs, seed=1)
    for name, t, oracle in [
        ("knn", (y > 0).astype(int), neighbors.KNeighborsClassifier),
        ("knn-regression", y, neighbors.KNeighborsRegressor),
    ]:
        end = run_to(drawn(name, x, t, distance=distance, weights=weights))
        expected = oracle(weights=weights, p=order).fit(x, t).predict(queries)
        assert end.model.predict(end.state, queries) == pytest.approx(expected)


@pytest.mark.parametrize("k", [1, 7, 90])
@pytest.mark.parametrize("gulf", [0, 10**8])
def test_many_dimensions_keep_the_tie_rule_where_digits_cancel(k, gulf):
    x = np.random.default_rng(0).integers(0, 2, (90, 12))
    x[::2, 0] += gulf
    _, found = Neighbours(x, np.arange(90)).nearest(x.astype(float), k)
    for query, rows in zip(x, found, strict=True):
        squares = ((x - query) ** 2).sum(axis=1)
        expected = sorted(range(90), key=lambda row: (squares[row], *x[row], row))[:k]
        near = np.sum(squares[expected] < 100)  # across the gulf, 12 digits tell nothing apart
        assert rows[:near].tolist() == expected[:near]


def test_pca():
    x = plane(5000, 8)[0] * np.arange(1, 9) + 100
    printed, oracle = fitted(drawn("pca", x, components=3)), decomposition.PCA(3, svd_solver="full")
    rebuilt = oracle.inverse_transform(oracle.fit_transform(x))
    assert np.array(printed["components"]) == pytest.approx(oracle.components_)
    assert printed["variances"] == pytest.approx(oracle.explained_variance_ * 4999 / 5000)
    assert printed["variance_ratios"] == pytest.approx(oracle.explained_variance_ratio_)
    error = np.sum((x - rebuilt) ** 2) / 5000
    assert printed["train"]["reconstruction_error"] == pytest.approx(error)


def test_kmeans_from_the_same_start():
    x = plane(4000, 10)[0] + 3 * (np.arange(4000) % 3)[:, None]
    end = run_to(drawn("kmeans", x, clusters=4))
    start = end.model.centres(end.model.start().weights)
    printed, oracle = result(end), cluster.KMeans(4, init=start, tol=0).fit(x)
    assert np.array(printed["centres"]) == pytest.approx(oracle.cluster_centers_)
    assert printed["train"]["reconstruction_error"] == pytest.approx(oracle.inertia_ / 4000)
    assert end.model.clusters(end.state).tolist() == oracle.labels_.tolist()
