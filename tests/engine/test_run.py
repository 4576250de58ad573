"""A run is a pure function of its scene, whatever slices of time it is given."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.history import History
from explorer.engine.result import run_to
from explorer.engine.run import END, Run
from explorer.engine.timeline import Progress, Timeline, watchable_speed
from explorer.scene.scene import Resume
from tests.scenes import named

SCENES = {
    "sgd": named("overlap", optimizer="sgd", batch_size=3, steps=1500, size=30),
    "adam": named("sine", "network-regression", optimizer="adam", batch_size=4, steps=300),
    "momentum": named("three-blobs", optimizer="momentum", l1=0.01, steps=300),
    "perceptron": named("xor", "perceptron", steps=1200, size=20),
    "kmeans": named("clusters", "kmeans", clusters=6),
    "diverging": named("line", learning_rate=0.7),
}
each_scene = pytest.mark.parametrize("scene", SCENES.values(), ids=list(SCENES))


def plain_steps(scene):
    """The weights at every step, by the model alone."""
    model = scene.kind(scene.settings, scene.seed)
    states = [model.start()]
    while len(states) <= model.step_limit and (state := model.step(states[-1], len(states))):
        states.append(state)
        if np.abs(state.weights).max() > 1e50:
            break
    return [state.weights.tolist() for state in states]


@each_scene
def test_the_thinnest_slices_of_time_give_the_same_run(scene):
    whole, sliced = run_to(scene).run, Run(scene)
    while not sliced.knows(END):
        sliced.extend(END, deadline=0)
    assert sliced.status == whole.status
    assert np.array_equal(sliced.history.table(), whole.history.table(), equal_nan=True)
    assert sliced.head.state.weights.tolist() == whole.head.state.weights.tolist()


@each_scene
def test_any_step_replays_exactly_in_any_order(scene):
    run, expected = run_to(scene).run, plain_steps(scene)
    for step in np.random.default_rng(0).integers(0, run.head.step + 1, 40).tolist():
        position = run.position(step)
        assert (position.step, position.state.weights.tolist()) == (step, expected[step])
        assert step == 0 or position.state.move.before.tolist() == expected[step - 1]


@each_scene
def test_resuming_without_an_edit_changes_nothing(scene):
    halfway = run_to(scene, 4)
    resumed = replace(scene, resume=Resume(4, halfway.state))
    assert run_to(resumed, 9).state.weights.tolist() == run_to(scene, 9).state.weights.tolist()


@given(first=st.integers(0, 10**6), bits=st.integers(5, 10))
def test_a_billion_steps_leave_a_bounded_history(first, bits):
    history, step, count = History(first, bits), first, 0
    while step < 10**9:
        step, count = history.next_due(step), count + 1
    assert count <= 16 * 2**bits


def test_pinned_runs_stand_on_one_step_and_an_ended_one_waits():
    short = named("line", steps=10).pinned()
    timeline = Timeline(short.with_setting("steps", 50))
    for goal, expected in ((7, [7, 7]), (30, [30, 10]), (END, [50, 10]), (3, [3, 3])):
        while not timeline.is_at(goal):
            timeline.seek(goal, 0)
        assert [position.step for position in timeline.positions] == expected


def test_pinning_reuses_the_run():
    scene = named("line")
    before = Timeline(scene)
    assert Timeline(scene.pinned().with_setting("l2", 1), before.runs).runs[1] is before.runs[0]


@pytest.mark.parametrize("eventful", [15, 200, 3000])
def test_the_usual_pace_takes_about_five_seconds_over_the_movement_then_hurries(eventful):
    speeds = [watchable_speed(Progress(step, eventful=eventful)) for step in range(10_000)]
    seconds = 1 / np.array(speeds)
    assert seconds[:eventful].sum() == pytest.approx(5)
    assert seconds[eventful:].sum() < 9


def test_pins_wait_at_the_resume_point():
    scene = named("line").pinned()
    timeline = Timeline(replace(scene, resume=Resume(20, run_to(scene, 20).state)))
    while not timeline.is_at(3):
        timeline.seek(3, 0)
    assert [position.step for position in timeline.positions] == [20, 20]


def test_catching_up_steadily_shows_round_steps_and_then_the_goal():
    timeline, shown = Timeline(SCENES["sgd"]), []
    while not timeline.is_at(1234):
        timeline.seek(1234, 0, steadily=True)
        shown += [timeline.positions[0].step] if timeline.positions else []
    assert shown == sorted(shown) and set(shown) <= {0, 1, 10, 100, 1000, 1234}
