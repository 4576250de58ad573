"""Frame rates, training speed with the window live, clicks on k-NN, scrubbing and resting."""

import time

import numpy as np

from explorer.engine.pictures.regions import Regions
from explorer.engine.result import run_to
from explorer.gui.player import FLAT_OUT
from tests.benchmarks.timing import frame_rate, spin, typical, window_on
from tests.scenes import named

ENDLESS = {"steps": 10**8}


def flat_out(scene, speed=FLAT_OUT):
    with window_on(scene, playing=True) as driver:
        driver.window.player.set_speed(speed)
        spin(1)
        return frame_rate(driver)


def frame_rates():
    # Each would converge within a second flat out, so these take one step a frame or more.
    for source, model in (
        ("overlap", "linear-classifier"),
        ("overlap", "perceptron"),
        ("five-blobs", "softmax"),
        ("moons", "network"),
        ("sine", "linear-regression"),
        ("sine", "network-regression"),
    ):
        slow = {"learning_rate": 0.001} if model == "linear-regression" else {}
        rate, gap, _ = flat_out(named(source, model, size=200, **slow), speed=100)
        yield f"Frames/s, `{model}`, 200 points", f"{rate:.0f}, longest gap {gap:.0f} ms"
    for size in (200, 100_000):
        rate, gap, steps = flat_out(named("overlap", optimizer="sgd", size=size, **ENDLESS))
        yield (
            f"SGD flat out, {size:,} points",
            f"{rate:.0f} frames/s, longest gap {gap:.0f} ms, {steps:,.0f} steps/s",
        )


def training_speeds():
    rate, _, steps = flat_out(named("overlap", learning_rate=1e-5, **ENDLESS))
    yield "Gradient descent flat out, 200 points", f"{steps:,.0f} steps/s at {rate:.0f} frames/s"
    rate, _, steps = flat_out(
        named(
            "circles", "network", size=250, hidden="4,2", optimizer="sgd", batch_size=10, **ENDLESS
        )
    )
    yield (
        "Network 4,2, batches of 10, 250 points",
        f"{steps / 25:,.0f} epochs/s; its 200 × 200 map {rate:.0f} times a second",
    )


def neighbour_clicks():
    for size in (200, 20_000):
        with window_on(named("moons", "knn", size=size)) as driver:
            places = np.random.default_rng(0).uniform(-1.5, 1.5, (9, 2))

            def is_exact(driver=driver):
                regions = driver.session.live_frame and driver.frame.get(Regions)
                return regions and not regions.caption

            _, exact = typical(
                driver, lambda n, d=driver, p=places: d.click(p[n]), 9, is_done=is_exact
            )
            yield f"Click to an exact k-NN map, {size:,} points", f"{exact:.0f} ms"


def scrubbing_and_resting():
    scene = named("overlap", optimizer="sgd", steps=10**6)
    with window_on(scene, patience=120) as driver:
        steps = np.random.default_rng(0).integers(500_000, 10**6, 15).tolist()
        times = [
            typical(
                driver,
                lambda _, s=step: driver.window.player.seek(s),
                1,
                is_done=lambda s=step: driver.step == s,
            )[1]
            for step in steps
        ]
        yield (
            "Scrub in a finished million-step run",
            f"{np.median(times):.0f} ms, at worst {max(times):.0f} ms",
        )
        spin(0.5)
        before = time.process_time()
        spin(2)
        yield "CPU use at rest", f"{(time.process_time() - before) / 2:.1%}"


def measure():
    run_to(named("moons", "knn")).predictions(0)  # SciPy is imported, as it is soon after launch
    for part in (neighbour_clicks, frame_rates, training_speeds, scrubbing_and_resting):
        yield from part()
