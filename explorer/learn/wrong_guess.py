"""A start that points well away from the targets, so that there is something to watch."""

import numpy as np

from explorer.data.arrays import Floats


def wrong_guess(
    design: Floats, bias: bool, t: Floats, spread_of_t: float | None, rng: np.random.Generator
) -> Floats:
    """Weights for one score. `spread_of_t` is None where t tells classes apart."""
    columns = design[:, int(bias) :]
    middle = columns.mean(axis=0) * bias
    spread = np.linalg.norm(columns - middle, axis=0) / np.sqrt(len(t))
    spread[spread <= 1e-12 * np.abs(middle)] = np.inf
    right = _unit((t - t.mean()) @ columns / spread)
    aside = rng.normal(size=len(right))
    aside = _unit(aside - (aside @ right) * right) * (len(right) > 1)
    slopes = (spread_of_t or 2.0) * (0.9 * aside - 0.45 * right) / spread
    level = t.mean() - spread_of_t if spread_of_t else rng.uniform(-0.5, 0.5)
    return np.append([level - slopes @ middle] * bias, slopes)


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1.0)
