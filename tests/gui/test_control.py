"""Playing, stepping, scrubbing, and edits in the middle of training."""

import threading

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from explorer.engine.pictures.figures import Figures
from explorer.engine.result import run_to
from explorer.gui.player import FLAT_OUT
from explorer.learn.models import models_for
from explorer.learn.models.linear_regression import LinearRegression
from explorer.scene.sources import opening_scene
from tests.gui.driver import pixels_of
from tests.scenes import drawn, named


@pytest.fixture
def training(drive):
    window = drive(named("overlap", optimizer="sgd", steps=10**8), playing=True)
    window.window.player.set_speed(FLAT_OUT)
    window.until(lambda: window.step > 300)
    return window


def weights(window):
    return window.frame.resume.state.weights


def test_the_opening_example_trains_at_once_and_invites_a_click(drive):
    window = drive(opening_scene(), playing=True)
    window.until(lambda: window.step >= 2)
    assert window.session.playing
    assert "Click" in window.window.data_card.hint.text()


def test_a_run_stops_by_itself_says_why_and_replays_identically(drive):
    window = drive(named("line"))
    end, last = weights(window), window.step
    window.pick(window.window.transport.speed, "1000.0")
    window.tap(window.window.transport.play)
    assert (window.session.playing, window.scene.step) == (True, 0)
    window.settle()
    assert not window.session.playing
    assert (window.step, weights(window).tolist()) == (last, end.tolist())
    assert f"Converged after {last} steps" in window.status


def test_stepping_back_and_scrubbing_show_the_very_same_steps(drive):
    window = drive(named("overlap", optimizer="sgd"))
    for gesture in (
        lambda: window.slide(window.window.transport.timeline, 0.2, 0.8),
        lambda: window.tap(window.window.transport.buttons["back"]),
        lambda: window.slide(window.window.transport.timeline, 0.1),
        lambda: window.tap(window.window.transport.buttons["forward"]),
    ):
        before = window.step
        gesture()
        window.settle()
        assert window.step != before
        expected = run_to(window.scene, window.step).state.weights
        assert weights(window).tolist() == expected.tolist()
        assert window.shapes("now", window.upper)[0].xy[0].tolist() == expected[1:].tolist()
        assert f"step {window.step:,} of 10,000" == window.window.transport.counter.text()


def test_an_edit_while_playing_carries_on_and_reset_goes_back_to_the_start(training):
    training.click([0, 0])
    resume = training.scene.resume
    assert resume.step > 300 and training.session.playing
    training.until(lambda: training.session.live_frame and training.step > resume.step)
    assert training.frame.progress.first == resume.step
    training.keys("R")
    training.settle()
    assert (training.step, training.scene.resume, len(training.scene.data)) == (0, None, 201)


def test_an_edit_while_paused_bends_the_whole_path(drive):
    window = drive(named("line"))
    window.slide(window.window.transport.timeline, 0.1)
    window.settle()
    step, before = window.step, weights(window)
    window.slide(window.window.recipe.control("learning-rate").slider, 0.5, 0.45, 0.4)
    window.settle()
    assert (window.step, window.scene.resume) == (step, None)
    assert (
        weights(window).tolist()
        == run_to(window.scene, step).state.weights.tolist()
        != before.tolist()
    )
    assert window.session.undo_stack.count() == 1


def test_a_new_seed_is_another_run(drive):
    window = drive(named("blobs", optimizer="sgd", steps=20))
    before = weights(window)
    window.window.player.set_speed(FLAT_OUT)
    window.keys("N")
    window.settle()
    assert window.step == 20 and not np.allclose(weights(window), before)


def test_editing_clearing_and_switching_model_during_training(training):
    for model in models_for(training.scene.data.task)[:5]:
        training.choose_model(model.name)
        training.click([1, 1])
        training.until(lambda: training.session.live_frame and training.frame.get(Figures))
    training.keys("Ctrl+Backspace")
    training.settle()
    assert training.frame.problem and not training.frame.get(Figures)
    training.keys("Ctrl+Z")
    training.until(lambda: training.frame.get(Figures))


def test_closing_during_training_stops_the_engine(training):
    training.window.close()
    frame = training.frame
    QApplication.processEvents()
    assert training.window.player._worker._thread.isFinished()
    assert training.frame is frame


def test_the_engine_runs_off_the_gui_thread_and_rests_when_idle(drive, monkeypatch):
    threads, step = set(), LinearRegression.step
    monkeypatch.setattr(
        LinearRegression, "step", lambda *a: threads.add(threading.get_ident()) or step(*a)
    )
    window = drive(named("line"))
    assert threads and threading.get_ident() not in threads
    assert not window.window.player._timer.isActive()


def test_a_fault_in_the_engine_leaves_the_work_and_a_report(drive, monkeypatch):
    window = drive(named("line"))
    with monkeypatch.context() as patch:
        patch.setattr(LinearRegression, "step", lambda *a: 1 / 0)
        window.click([0, 0])
        while not window.faults:
            QApplication.processEvents()
    window.faults.clear()
    assert len(window.scene.data) == 21
    window.tap(window.window.notice.offer)
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    window.click([1, 1])
    window.until(lambda: window.window.idle or window.faults.clear())
    assert "Converged" in window.status


def test_a_bad_typed_value_is_named_and_changes_nothing(drive):
    window = drive(named("line"))
    window.set("degree", "many")
    assert "0 to 15" in window.window.notice.words.text()
    assert window.window.recipe.control("degree").field.text() == "1"


def test_pairs_that_make_no_sense_are_not_offered(drive):
    window = drive(named("overlap", optimizer="newton"))
    window.set("loss", "hinge")
    picker = window.window.recipe.control("optimizer").picker
    assert picker.currentData() == "gd"
    assert picker.findData("newton") == picker.findData("direct") == -1


def test_the_slider_marks_where_descent_starts_to_diverge(drive):
    window = drive(named("line"))
    x = np.column_stack([np.ones(20), window.scene.data.x])
    limit = 2 / np.linalg.eigvalsh(x.T @ x / 20).max()
    slider = window.window.recipe.control("learning-rate").slider
    assert f"{limit:.4g}" in slider.toolTip()
    for offset, word in ((-0.02, "Converged"), (0.02, "Diverged")):
        window.slide(slider, slider.limit + offset)
        window.settle()
        assert word in window.status


def test_pinned_runs_share_the_timeline_and_are_named_by_what_differs(drive):
    window = drive(named("line", learning_rate=0.3))
    window.keys("P")
    window.set("learning-rate", 0.01)
    window.slide(window.window.transport.timeline, 0.02)
    window.settle()
    pinned = run_to(window.scene.pinned_scenes[0], window.step).state.weights
    assert window.shapes("pinned", window.upper)[0].paths[0][-1].tolist() == pinned[::-1].tolist()
    line = window.shapes("pinned")[0].paths[0]
    assert line[:, 1] == pytest.approx(pinned[0] + pinned[1] * line[:, 0])
    assert len(window.shapes("pin0 curve", window.lower)[0].paths[0]) == window.step + 1
    strip = window.window.transport.pins
    assert strip.chips[0].text().startswith("α = 0.3") and "α = 0.01" in strip.present.text()
    window.tap(strip.chips[0])
    assert not window.scene.pins


@pytest.mark.parametrize("scales", [(1e-9, 1e-9), (1e9, 1e9), (1e-6, 1e6)])
@pytest.mark.parametrize("offset", [0, 1e5])
def test_extreme_coordinates_paint_even_when_the_run_diverges(drive, scales, offset):
    data = named("overlap", size=30).data
    x = (data.x + offset) * scales
    window = drive(drawn("linear-classifier", x, data.labels, loss="square", learning_rate=1e20))
    assert "Diverged" in window.status
    for view in ("cost", "slice", "globe", "weights", "margins", "curve"):
        window.tab(view)
        window.settle()
        assert pixels_of(window.window).std() > 0
    window.click(x[0])
    assert window.scene.data.x[-1] == pytest.approx(x[0], abs=window.data.viewport.pixel.max())


def test_stepping_back_before_the_first_frame_stays_at_the_start(drive):
    window = drive(named("line"))
    window.keys("R")
    window.click([0, 0])
    window.window.commands.actions["back"].trigger()
    assert window.scene.step == 0


def test_a_click_carries_on_flat_out_however_busy_the_mouse_is(training):
    """Each frame finds a newer request waiting, as it does while the pointer moves."""
    player = training.window.player
    player._worker._asked.connect(player.refresh)
    start = training.step
    training.until(lambda: training.step > start + 2000)
    training.click([0, 0])
    assert training.scene.resume.step > start + 2000


def test_enter_in_a_field_gives_the_keys_back_to_the_plot(drive):
    window = drive(named("line"))
    window.window.recipe.control("degree").field.setFocus()
    window.set("degree", 2)
    assert window.window.focusWidget() is window.data
