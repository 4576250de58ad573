"""Least squares against rational arithmetic, which has no rounding."""

from fractions import Fraction

import numpy as np
import pytest

from explorer.engine.result import result, run_to
from tests.learn.fitting import fitted, plane
from tests.scenes import drawn

YEARS = np.arange(1990.0, 2020)
WAVE = np.round(10 * np.sin(YEARS / 3) + plane(30)[1], 2)


def rational(values):
    return np.array([Fraction(value) for value in values])


def powers(x, degree):
    return rational(x)[:, None] ** np.arange(degree + 1).astype(object)


def solve(matrix, right):
    table = np.column_stack([matrix, right])
    for pivot in range(len(table)):
        row = table[pivot] / table[pivot, pivot]
        table = table - np.outer(table[:, pivot], row)
        table[pivot] = row
    return table[:, -1]


def direct(x, t, **settings):
    x = np.reshape(x, (len(t), -1))
    return run_to(drawn("linear-regression", x, t, optimizer="direct", **settings))


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("degree", [1, 3, 9, 15])
@pytest.mark.parametrize("x", [YEARS, YEARS * 1e4, YEARS + 1e8], ids=["years", "millions", "far"])
def test_polynomials_do_not_depend_on_origin_or_units(x, degree, standardize):
    design = powers(YEARS - 2000, degree)
    weights = solve(design.T @ design, design.T @ rational(WAVE))
    end = direct(x, WAVE, degree=degree, standardize=standardize)
    assert end.predictions(0) == pytest.approx((design @ weights).astype(float), abs=1e-7)
    assert result(end)["message"] == "Solved directly by least squares."


def test_reported_weights_are_in_plain_powers_of_the_year():
    design = powers(YEARS, 4)
    exact = solve(design.T @ design, design.T @ rational(WAVE)).astype(float)
    printed = result(direct(YEARS, WAVE, degree=4))
    assert [printed["bias"], *printed["weights"]] == pytest.approx(exact, rel=1e-9)


@pytest.mark.parametrize("degree", [5, 15])
def test_more_weights_than_points_gives_the_minimum_norm(degree):
    x, t = [-3, -1.5, 0.25, 1, 2.5], [1, -2, 0.5, 3, -1]
    design = powers(x, degree)
    exact = (design.T @ solve(design @ design.T, rational(t))).astype(float)
    printed = result(direct(x, t, degree=degree, standardize=False))
    assert [printed["bias"], *printed["weights"]] == pytest.approx(exact, abs=1e-7)
    assert f"more weights ({degree + 1}) than training points (5)" in printed["message"]
    assert printed["message"].endswith("minimum-norm one.")


def test_more_weights_than_years_still_passes_through_them():
    end = direct(YEARS[:10], WAVE[:10], degree=15)
    assert end.predictions(0) == pytest.approx(WAVE[:10], abs=1e-8)
    assert "in powers of x − its mean" in result(end)["message"]


@pytest.mark.parametrize("offset", [0, 273.15, 1e6 + 0.1])
def test_a_feature_in_two_scales_is_collinear_despite_rounding(offset):
    x, t = plane(30, 1)
    printed = result(direct(np.hstack([x, x + offset]), t, standardize=True))
    assert printed["weights"] == pytest.approx([np.polyfit(x[:, 0], t, 1)[0] / 2] * 2, rel=1e-5)
    assert "collinear" in printed["message"]


def test_a_column_that_varies_only_by_rounding_is_constant():
    x, t = plane(30, 1)
    nearly = np.where(t > 0, 0.1 + 0.2, 0.3)
    assert result(direct(np.column_stack([x, nearly]), t, standardize=True))["weights"][1] == 0


@pytest.mark.parametrize(("x", "degree"), [(YEARS + 1e9, 1), (YEARS * 1e-9, 1), (YEARS, 4)])
def test_newton_lands_on_the_least_squares_fit_in_one_step(x, degree):
    printed = fitted(
        drawn("linear-regression", x[:, None], WAVE, optimizer="newton", degree=degree)
    )
    assert (printed["status"], printed["steps"]) == ("converged", 1)
    assert printed["cost"] == pytest.approx(result(direct(x, WAVE, degree=degree))["cost"], 1e-5)


def test_newton_does_not_claim_a_minimum_that_rounding_hides():
    printed = fitted(drawn("linear-regression", YEARS[:, None], WAVE, optimizer="newton", degree=9))
    assert printed["cost"] > 1.01 * result(direct(YEARS, WAVE, degree=9))["cost"]
    assert printed["status"] == "stalled" and "rounding" in printed["message"]


@pytest.mark.parametrize("settings", [{"bias": False}, {"l2": 1e-3, "standardize": False}])
def test_powers_that_rounding_merges_are_not_called_collinear(settings):
    printed = result(direct(YEARS, WAVE, degree=9, **settings))
    assert printed["status"] == "stalled"
    assert "rounding" in printed["message"] and "collinear" not in printed["message"]
