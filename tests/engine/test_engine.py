"""Frames are true or pending, never stale, and slow work never holds the engine."""

from dataclasses import dataclass, replace
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.data import edits
from explorer.engine.engine import Engine, Request
from explorer.engine.picture import Picture
from explorer.engine.pictures.feasible import Feasibility, FeasibleSlice
from explorer.engine.pictures.globe import GlobeAim, GlobeRegion
from explorer.engine.pictures.points import Points
from explorer.engine.pictures.regions import Regions
from explorer.engine.result import run_to
from explorer.engine.shapes import LEVELS
from explorer.engine.viewport import Box, Viewport
from tests.frames import finished_frame
from tests.scenes import drawn, named

VIEWPORT = Viewport(Box(-4, 4, -3, 3), 90, 70)


@dataclass(frozen=True)
class Gated(Picture):
    gate: Event

    def is_heavy(self, moment):
        return True

    def make(self, moment):
        self.gate.wait()
        yield len(moment.data), moment.now.step


def until_idle(engine, request):
    while (frame := engine.turn(request)).busy:
        pass
    return frame


def test_a_slow_picture_is_pending_after_an_edit_and_the_points_do_not_wait_for_it():
    engine, gate, scene = Engine(), Event(), replace(named("line"), step=3)
    pictures = [Points(), Gated(gate)]
    gate.set()
    assert until_idle(engine, Request(scene, pictures)).get(Gated) == (20, 3)
    gate.clear()
    for count in range(19, 12, -1):
        scene = scene.edited(edits.remove_points(scene.data, [0]))
        frame = engine.turn(Request(scene, pictures))
        assert frame.get(Gated) is None and Gated in frame.pending
        assert len(frame.get(Points).shapes[0].xy) == count
    gate.set()
    assert until_idle(engine, Request(scene, pictures)).get(Gated) == (13, 3)


def test_a_step_stays_whole_on_screen_until_the_next_one_is_ready():
    engine, gate, scene = Engine(), Event(), replace(named("line"), step=3)
    gate.set()
    until_idle(engine, Request(scene, [Gated(gate)]))
    gate.clear()
    for step in (4, 5, 6):
        frame = engine.turn(Request(replace(scene, step=step), [Gated(gate)]))
        assert (frame.progress.step, frame.get(Gated), frame.arrived) == (3, (20, 3), False)
    gate.set()
    assert until_idle(engine, Request(replace(scene, step=6), [Gated(gate)])).get(Gated) == (20, 6)


@pytest.mark.parametrize(
    "model, settings",
    [
        ("linear-classifier", {"degree": 3}),
        ("perceptron", {}),
        ("softmax", {"degree": 2}),
        ("network", {}),
        ("knn", {}),
        ("svm", {}),
    ],
)
@given(seed=st.integers(0, 3))
def test_the_map_agrees_with_predict(model, settings, seed):
    scene = replace(named("xor", model, size=40, **settings).with_seed(seed), step=30)
    raster = finished_frame(scene, [Regions(VIEWPORT)]).get(Regions).named("regions")[0]
    places, end = Viewport(raster.box, *raster.codes.shape[::-1]).centres(), run_to(scene, 30)
    assert np.array_equal(raster.codes.ravel() // LEVELS, end.model.predict(end.state, places))


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3), st.booleans()), max_size=6))
def test_the_drawn_feasible_region_agrees_with_the_linear_program(extra):
    points = np.array([(-1, 0, 0), (2, 1, 1), *extra])
    scene = replace(drawn("perceptron", points[:, :2], points[:, 2], steps=1))
    frame = finished_frame(scene, [Feasibility(), GlobeAim()])
    inside, rotation = frame.get(Feasibility).weights, frame.get(GlobeAim).rotation
    signed = np.column_stack([np.ones(len(points)), points[:, :2]]) * (2 * points[:, 2:] - 1)
    viewport = Viewport(Box(-99, 99, -99, 99), 20, 20)
    bias = 1.0 if inside is None else inside[0]
    frame = finished_frame(scene, [FeasibleSlice(viewport, bias), GlobeRegion(rotation)])
    polygon = frame.get(FeasibleSlice).named("feasible")[0].polygons[0]
    on_globe = frame.get(GlobeRegion).named("feasible")
    assert bool(len(polygon)) == bool(on_globe) == (inside is not None)
    if inside is not None:
        assert (signed @ np.append(bias, polygon.mean(axis=0)) > 0).all()
        outline = on_globe[0].polygons[0]
        toward = np.sqrt(np.maximum(1 - (outline**2).sum(axis=1), 0))
        directions = np.column_stack([outline, toward]) @ np.reshape(rotation, (3, 3))
        assert len(outline) and (directions @ signed.T > -1e-6).all()
