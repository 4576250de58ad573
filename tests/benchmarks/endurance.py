"""An hour's worth of SGD flat out in a live window. Not run by default: it takes twenty minutes."""

import resource

from explorer.gui import player
from tests.benchmarks.timing import spin, window_on
from tests.scenes import named

STEPS = 3600 * 20_000


def measure():
    # Long turns get through the same steps sooner.
    player.LEAST_BUDGET = player.MOST_BUDGET = 0.1
    with window_on(named("overlap", optimizer="sgd", steps=STEPS), playing=True) as driver:
        driver.window.player.set_speed(player.FLAT_OUT)
        for share in (0.01, 0.1, 0.5, 1):
            spin(7200, lambda share=share: driver.step >= share * STEPS or driver.faults)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            yield f"After {driver.step:,} steps", f"peak memory {peak} MB"
