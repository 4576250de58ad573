"""The log-likelihood under Gaussian noise, which peaks where the squared error is least."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.dataset import Role
from explorer.engine.moment import Moment
from explorer.engine.picture import Picture
from explorer.engine.scales import round_up
from explorer.engine.shapes import Chart, Dots, Drawing, Lines, Phrase, curve, dot, keyed, upright
from explorer.engine.viewport import Box
from explorer.learn.linear import Linear
from explorer.learn.metrics import log_likelihood, mse
from explorer.learn.words import figure

NO_PEAK = "The best fit passes through every point, so σ = 0 and the likelihood has no peak."


@lru_cache(maxsize=1)
def _least_squares_predictions(model: Linear) -> Floats:
    return model.unpenalized_fit()


def _at_likeliest_noise(mses: Floats, count: int) -> Floats:
    """Each fit is judged with σ² = its own mse, as the bells in the data view are drawn."""
    result: Floats = log_likelihood(np.ones_like(mses), 1.0, count) - count / 2 * np.log(mses)
    return result


def _signed_distance(present: Floats, best: Floats) -> float:
    """In rms; negative for a fit that is lower on average, by more than rounding."""
    distance = float(np.sqrt(mse(present, best)))
    return -distance if (present - best).mean() < -1e-6 * distance else distance


@dataclass(frozen=True)
class Likelihood(Picture[Drawing]):
    """A fit δ away from the least-squares one, in rms, has an mse that is larger by exactly δ²."""

    def is_heavy(self, moment: Moment) -> bool:
        return moment.large or moment.now.model_as(Linear).design.size > 20_000

    def make(self, moment: Moment) -> Iterator[Drawing]:
        model, present = moment.now.model_as(Linear), moment.now.predictions(Role.TRAIN)
        best, count = _least_squares_predictions(model), len(model.train)
        least = mse(best, model.targets)
        if least <= 1e-20 * model.target_size**2:
            yield Drawing(caption=[Phrase(NO_PEAK)])
            return
        away = _signed_distance(present, best)
        reach = round_up(max(1.1 * abs(away), 2 * np.sqrt(least)), (1, 3))
        along = np.linspace(-reach, reach, 81)
        heights = _at_likeliest_noise(least + along**2, count)
        present_mse = mse(present, model.targets)
        here = float(_at_likeliest_noise(np.array(present_mse), count))
        peak, depth = heights.max(), np.ptp(heights)
        costs = peak - depth + depth * (along / reach) ** 2
        box = Box(-1.05 * reach, 1.05 * reach, peak - 1.08 * depth, peak + 0.1 * depth)
        shapes = [
            Lines(upright(0, box), dashed=True, ink="feasible"),
            Lines(curve(along, costs), 1.5, ink="mistake", opacity=0.7),
            Lines(curve(along, heights), 2, name="likelihood"),
            Dots(dot(away, here), 12, "knob", name="now"),
        ]
        caption = keyed("—", "ink", f"log-likelihood {figure(here)}, at most {figure(peak)}")
        caption += keyed("—", "mistake", "cost, on a scale of its own")
        caption.append(Phrase(f"σ² = mse = {figure(present_mse)}."))
        chart = Chart(box, "rms distance from the least-squares fit", "log-likelihood")
        yield Drawing(shapes, caption, chart)
