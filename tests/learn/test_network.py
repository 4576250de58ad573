import numpy as np
import pytest

from explorer.engine.result import run_to
from tests.learn.fitting import fitted, plane
from tests.scenes import drawn, named


@pytest.mark.parametrize("seed", range(4))
def test_the_shipped_settings_learn_the_spirals(seed):
    assert fitted(named("spirals", "network").with_seed(seed))["train"]["accuracy"] >= 0.99


@pytest.mark.parametrize("source", ["moons", "circles", "iris", "penguins", "wine", "digits"])
def test_the_defaults_classify_unseen_points(source):
    printed = fitted(named(source, "network", split="70/30/0", steps=1200))
    assert printed["validation"]["accuracy"] > (0.8 if source == "digits" else 0.9)


@pytest.mark.parametrize("source", ["sine", "auto-mpg"])
def test_the_defaults_regress_better_than_a_line(source):
    network = fitted(named(source, "network-regression", steps=2500))
    assert network["train"]["mse"] < 0.8 * fitted(named(source, optimizer="direct"))["train"]["mse"]


def test_standardized_regression_does_not_depend_on_the_targets_units():
    x, t = plane()
    small, large = (
        run_to(drawn("network-regression", x, values, standardize=True, steps=100)).predictions(0)
        for values in (t, 1000 * t + 5e6)
    )
    assert (large - 5e6) / 1000 == pytest.approx(small)
    assert np.mean((small - t) ** 2) < t.var() / 2
