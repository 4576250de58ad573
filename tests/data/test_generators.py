from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from explorer.data import edits
from explorer.data.generators import GENERATORS, default_sample, generate, true_function


def made(name, **changes):
    return generate(replace(default_sample(name), **changes))


@pytest.mark.parametrize("name", GENERATORS)
def test_any_size_and_the_same_points_for_the_same_seed(name):
    for size in (1, 2, 37):
        first, again, other = (made(name, size=size, noise=0.2, seed=seed) for seed in (1, 1, 2))
        assert first.x.shape == (size, first.dimensions) and np.isfinite(first.x).all()
        assert first.x.tolist() == again.x.tolist() != other.x.tolist()


def test_the_default_blobs_are_separable():
    data = made("blobs")
    assert SVC(kernel="linear", C=1e6).fit(data.x, data.labels).score(data.x, data.labels) == 1


@pytest.mark.parametrize(
    ("name", "gate"), [("and", np.logical_and), ("or", np.logical_or), ("xor", np.logical_xor)]
)
def test_gates_are_their_truth_tables(name, gate):
    data = made(f"{name}-gate")
    assert len(np.unique(data.x, axis=0)) == 4
    assert data.labels.tolist() == gate(*data.x.T).tolist()


def test_noise_moves_the_same_points_by_that_deviation():
    clean, some, more = (made("moons", size=2000, noise=noise).x for noise in (0, 0.1, 0.3))
    assert more - clean == pytest.approx(3 * (some - clean))
    assert np.std(more - clean) == pytest.approx(0.3, rel=0.05)


@pytest.mark.parametrize("name", ["moons", "five-blobs"])
def test_label_noise_changes_exactly_its_share(name):
    clean, noisy = (made(name, size=100, label_noise=share) for share in (0, 0.2))
    assert np.sum(clean.labels != noisy.labels) == 20
    assert clean.x.tolist() == noisy.x.tolist()


def test_the_true_function_follows_a_stretch():
    data = edits.stretch(made("sine", noise=0), 10)
    assert true_function(data)(data.x[:, 0]) == pytest.approx(data.t)
