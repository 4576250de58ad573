from dataclasses import replace

import numpy as np
import pytest

from explorer.data.dataset import Task
from explorer.engine.engine import Engine, Request
from explorer.engine.worked import WORKINGS, WorkedStep
from explorer.engine.worked.sheet import change, given
from explorer.engine.worked.typeset import latex, svg
from tests.scenes import drawn, named

SOURCES = {Task.CLASSIFY: "overlap", Task.REGRESS: "sine", Task.PROJECT: "clusters"}


def frame_of(scene, step=None):
    engine, request = Engine(), Request(replace(scene, step=step), [WorkedStep()])
    while (frame := engine.turn(request)).busy:
        pass
    assert not frame.fault
    return frame


def sheet_of(scene, step=None):
    return frame_of(scene, step).get(WorkedStep)


@pytest.mark.parametrize("kind", WORKINGS, ids=lambda kind: kind.name)
def test_the_formulas_stay_put_while_training_and_can_be_typeset(kind):
    scene = named(SOURCES[kind.task], kind.name)
    (formulas,) = {tuple(row.formula for row in sheet_of(scene, step).rows) for step in range(3)}
    assert formulas and all("<path" in svg(formula) for formula in formulas)


@pytest.mark.parametrize("kind", WORKINGS, ids=lambda kind: kind.name)
def test_points_on_one_spot_give_plain_numbers(kind):
    scene = drawn(kind.name, np.zeros((2, 1 if kind.task is Task.REGRESS else 2)), [0, 1])
    text = sheet_of(scene, 1).text()
    assert "nan" not in text and "inf" not in text


@pytest.mark.parametrize("more", [{"degree": 0}, {"bias": False}, {"degree": 12}])
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton", "direct"])
def test_every_shape_of_weights_is_shown_as_the_engine_holds_it(optimizer, more):
    frame = frame_of(named("sine", "linear-regression", optimizer=optimizer, **more), 1)
    weights = frame.resume.state.weights
    (cells,) = frame.get(WorkedStep).rows[-1].terms[-1].cells
    followed = weights[int(len(weights) > 1) :][:1] if optimizer == "adam" else weights[:10]
    assert [float(cell.replace("−", "-")) for cell in cells] == pytest.approx(followed, rel=1e-3)


def test_a_resume_point_shows_its_weights():
    scene = named("blobs", "linear-classifier")
    sheet = sheet_of(replace(scene, resume=frame_of(scene, 5).resume), 5)
    assert sheet.title == "Step 5" and "carries on" in sheet.notes[0]
    assert sheet.rows[-1].terms[0].cells == sheet_of(scene, 5).rows[-1].terms[-1].cells


@pytest.mark.parametrize("rate", [10, 1e100, 1e300])
def test_a_diverged_run_shows_finite_numbers(rate):
    text = sheet_of(named("line", "linear-regression", learning_rate=rate)).text()
    assert "w = (" in text and "nan" not in text and "inf" not in text


def test_whatever_is_cut_short_ends_in_an_ellipsis():
    assert given("w", np.arange(3.0)).value(3) == "(0, 1, 2)"
    assert given("w", np.arange(3.0)).value(2) == "(0, 1, …)"
    assert given("w", np.zeros(11)).value(20).endswith("0, …)")
    assert given("A", np.eye(3)).value(2) == "(1, 0, …; 0, 1, …; …)"
    assert given("w", np.array([12345.0, -2])).value(2) == "(12345, −2)"


def test_digits_grow_only_where_a_change_would_be_lost():
    before, after = change("w", np.array([1234.5678, 1 / 3]), np.array([1234.5701, 2 / 3]))
    assert (before.value(2), after.value(2)) == ("(1234.5678, 0.3333)", "(1234.5701, 0.6667)")


def test_plain_notation_becomes_latex():
    assert latex("log zₖ₁ − 𝐇⁻¹") == r"\mathrm{log}\,z_{k1} - 𝐇^{-1}"
