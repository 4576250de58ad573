from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_digits, load_iris

from explorer.learn.separation import (
    grows_for_ever,
    is_separable,
    separate,
    softmax_grows_for_ever,
)


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def sign(features, positive):
    return np.where(positive, 1.0, -1.0)[:, None] * with_ones(features)


def exactly_feasible(signed):
    """Fourier–Motzkin elimination in rational numbers."""
    rows = {tuple(map(Fraction, row)) for row in signed.tolist()}
    for _ in range(signed.shape[1]):
        above = [[x / row[0] for x in row[1:]] for row in rows if row[0] > 0]
        below = [[x / -row[0] for x in row[1:]] for row in rows if row[0] < 0]
        rows = {row[1:] for row in rows if row[0] == 0}
        rows |= {tuple(map(sum, zip(p, q, strict=True))) for p in above for q in below}
    return not rows


def plainly_grows(signed):
    """Stiemke's theorem: nothing grows if all the rows cancel with positive coefficients."""
    count, unknowns = signed.shape
    result = linprog(np.zeros(count), A_eq=signed.T, b_eq=np.zeros(unknowns), bounds=(1, None))
    return not result.success


def assert_separated(signed):
    weights, conflict = separate(signed)
    assert weights is not None
    assert len(conflict) == 0
    assert (signed @ weights).min() == pytest.approx(1, rel=1e-2)


def assert_irreducible_conflict(signed):
    weights, conflict = separate(signed)
    assert weights is None
    assert not exactly_feasible(signed[conflict])
    for rest in combinations(conflict, len(conflict) - 1):
        assert exactly_feasible(signed[list(rest)])


DISGUISES = {
    "plain": lambda x: x,
    "tiny": lambda x: x * 2.0**-30,
    "mixed scales": lambda x: x * [2.0**30, 2.0**-30],
    "years": lambda x: x + 2000,
    "far away": lambda x: x + 1e9,
    "repeated columns": lambda x: np.column_stack([x, x.sum(axis=1), 0 * x]),
}


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_agrees_with_exact_arithmetic_on_grids_full_of_ties(disguise):
    rng = np.random.default_rng(0)
    for _ in range(30):
        points = rng.integers(-2, 3, (rng.integers(1, 9), 2)).astype(float)
        positive = rng.random(len(points)) < 0.5
        plain, signed = sign(points, positive), sign(disguise(points), positive)
        if exactly_feasible(plain):
            assert_separated(signed)
        else:
            assert_irreducible_conflict(signed)
        assert grows_for_ever(signed) == plainly_grows(plain)


def test_xor_needs_all_four_points():
    signed = sign([[0, 0], [1, 1], [0, 1], [1, 0]], [True, True, False, False])
    assert separate(signed).conflict.tolist() == [0, 1, 2, 3]
    assert not is_separable(signed)
    assert not grows_for_ever(signed)


@pytest.mark.parametrize("signed", [np.zeros((3, 0)), np.zeros((3, 2))])
def test_a_zero_row_is_a_conflict_by_itself(signed):
    assert separate(signed).conflict.tolist() == [0]
    assert not grows_for_ever(signed)


def test_a_tie_is_not_separable_but_grows():
    signed = sign([0, 1, 1, 2], [False, False, True, True])
    assert separate(signed).conflict.tolist() == [1, 2]
    assert grows_for_ever(signed)


@pytest.mark.parametrize("gap", [1e-6, 1e-9, 1e-12])
def test_a_fine_gap_differs_from_a_fine_overlap(gap):
    positive = [False, False, True, True]
    assert_separated(sign([0, 1, 1 + gap, 2], positive))
    assert_irreducible_conflict(sign([0, 1, 1 - gap, 2], positive))


def test_an_outlier_hides_nothing():
    x = [0, 1, 2, 3, 4, 1e12]
    assert_separated(sign(x, [0, 0, 1, 1, 1, 1]))
    assert_irreducible_conflict(sign(x, [0, 1, 0, 1, 1, 1]))
    assert not grows_for_ever(sign(x, [0, 1, 0, 1, 1, 1]))


@pytest.mark.parametrize("span", [(-1, 1), (0, 100)])
def test_degree_15_allows_15_changes_of_class_and_no_more(span):
    powers = np.linspace(*span, 17)[:, None] ** np.arange(1, 16)
    signed = sign(powers, np.arange(17) % 2)
    assert_separated(signed[:16])
    assert len(separate(signed).conflict) == 17


def test_more_weights_than_points():
    rng = np.random.default_rng(1)
    signed = rng.normal(size=(40, 2000))
    assert_separated(signed)
    assert separate(np.vstack([signed, -signed[7]])).conflict.tolist() == [7, 40]


def test_the_line_runs_through_the_middle_of_the_gap():
    bias, slope = separate(sign([0, 1, 2, 8, 9, 10], [0, 0, 0, 1, 1, 1])).weights
    assert -bias / slope == pytest.approx(5)


def test_one_wrong_point_among_many_is_found():
    points = np.random.default_rng(2).normal(size=(100_000, 2))
    signed = sign(points, points @ [1, 2] > 0.3)
    assert_separated(signed)
    assert grows_for_ever(signed)
    wrong = np.argmin(np.hypot(*(points - 1).T))
    signed[wrong] *= -1
    assert_irreducible_conflict(signed)
    assert wrong in separate(signed).conflict
    assert not grows_for_ever(signed)


def test_softmax_on_iris_grows_only_because_of_setosa():
    features, labels = load_iris(return_X_y=True)
    assert softmax_grows_for_ever(with_ones(features), labels, 3)
    assert not softmax_grows_for_ever(with_ones(features[50:]), labels[50:] - 1, 2)


def test_softmax_on_digits_grows():
    features, labels = load_digits(return_X_y=True)
    assert softmax_grows_for_ever(with_ones(features), labels, 10)


def test_softmax_grows_on_sectors_though_none_splits_from_the_rest():
    angles = (np.arange(30) + 0.5) * 2 * np.pi / 30
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    design, labels = with_ones(np.vstack([ring, 9 * ring])), np.tile(np.arange(30) // 10, 2)
    assert not any(grows_for_ever(sign(design[:, 1:], labels == k)) for k in range(3))
    assert softmax_grows_for_ever(design, labels, 3)


def test_softmax_agrees_with_the_program_written_out_in_full():
    rng = np.random.default_rng(3)
    answers = set()
    for _ in range(40):
        count, classes = rng.integers(2, 16), rng.integers(2, 5)
        design = with_ones(rng.integers(-2, 3, (count, 2)))
        labels, one_hot = rng.integers(classes, size=count), np.eye(classes)
        rows = [
            np.kron(one_hot[label] - rival, point)
            for point, label in zip(design, labels, strict=True)
            for rival in one_hot
        ]
        expected = plainly_grows(np.array(rows))
        assert softmax_grows_for_ever(design, labels, classes) == expected
        answers.add(expected)
    assert answers == {True, False}
