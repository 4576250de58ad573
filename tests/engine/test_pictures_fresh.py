"""No picture is ever stale, and none shows anything of the test points before they are revealed."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.data.dataset import Role, Task
from explorer.engine import sweep
from explorer.engine.engine import Engine, Request
from explorer.engine.pictures.components import ErrorByAngle, ErrorByK, Scree
from explorer.engine.pictures.confusion import Confusion
from explorer.engine.pictures.cost_surface import CostSurface, Optimum
from explorer.engine.pictures.feasible import FeasibleSlice
from explorer.engine.pictures.figures import Figures
from explorer.engine.pictures.globe import Globe, GlobeAim, GlobePath, GlobeRegion
from explorer.engine.pictures.learning_curve import LearningCurve
from explorer.engine.pictures.likelihood import Likelihood
from explorer.engine.pictures.margins import Margins
from explorer.engine.pictures.marks import Rings, SingledOut, WeightMarks
from explorer.engine.pictures.network import NetworkDiagram
from explorer.engine.pictures.pinned import Pinned
from explorer.engine.pictures.points import Points
from explorer.engine.pictures.predicted import Predicted
from explorer.engine.pictures.probe import Neighbourhood, Probe
from explorer.engine.pictures.projection import Clusters, Projection
from explorer.engine.pictures.regions import Regions
from explorer.engine.pictures.residuals import Residuals
from explorer.engine.pictures.tuning import Tuning
from explorer.engine.pictures.voronoi import Voronoi
from explorer.engine.pictures.votes import Votes
from explorer.engine.pictures.weight_bars import WeightBars
from explorer.engine.pictures.weight_path import WeightPath
from explorer.engine.viewport import Box, Viewport
from explorer.learn.linear import weight_count
from explorer.learn.model import Trait
from explorer.scene.view import Overlay
from tests.frames import finished_frame, same
from tests.scenes import named

VIEWPORT = Viewport(Box(-3.1, 3.3, -2.9, 3.2), 40, 30)
FACING, PLACE = tuple(np.eye(3).ravel().tolist()), (0.3, 0.2)


def pictures_of(scene):
    task, planar = scene.data.task, scene.is_flat and scene.data.dimensions == 2
    weights = weight_count(scene.settings) if scene.has(Trait.LINE) else 0
    pictures = [Figures(), Points(), Rings(), SingledOut(), Clusters()]
    pictures += [kind(VIEWPORT) for kind in (Regions, Residuals, Pinned, WeightMarks, Projection)]
    pictures += [Probe(PLACE), Neighbourhood(PLACE)]
    offers = [
        (task is Task.CLASSIFY, [Confusion()]),
        (task is Task.REGRESS, [Predicted()]),
        (task is Task.REGRESS and weights, [Likelihood()]),
        (task is Task.PROJECT, [ErrorByK()]),
        (sweep.tunable(scene), [Tuning()]),
        (scene.is_iterative, [LearningCurve(3.0)]),
        (scene.has(Trait.WEIGHTS), [WeightBars(1.0)]),
        (scene.has(Trait.MARGINS), [Margins()]),
        (scene.has(Trait.LAYERS), [NetworkDiagram(300, 200, VIEWPORT.box)]),
        (scene.has(Trait.NEIGHBOURS), [Votes(PLACE)]),
        (scene.has(Trait.NEIGHBOURS) and planar, [Voronoi(VIEWPORT)]),
        (scene.has(Trait.COMPONENTS), [Scree()]),
        (scene.has(Trait.COMPONENTS) and planar, [ErrorByAngle()]),
        (weights >= 2, [CostSurface(VIEWPORT, None), Optimum(), WeightPath(VIEWPORT, None)]),
        (weights >= 2 and scene.has(Trait.MARGINS), [FeasibleSlice(VIEWPORT, 0.5)]),
        (
            weights == 3 and scene.has(Trait.MARGINS),
            [GlobeAim(), Globe(VIEWPORT, FACING), GlobeRegion(FACING), GlobePath(VIEWPORT, FACING)],
        ),
    ]
    return pictures + [picture for applies, more in offers if applies for picture in more]


def setting(key, value):
    return lambda scene: scene.with_setting(key, value)


def at(step):
    return lambda scene: replace(scene, step=step)


def all_overlays(scene):
    return scene.viewed(overlays=frozenset(Overlay))


def pin(scene):
    return scene.pinned()


JOURNEYS = {
    "classifier": (
        ("blobs", "linear-classifier", {"loss": "square", "targets": "zero-one", "steps": 8}),
        [setting("optimizer", "lp"), setting("optimizer", "sgd"), at(2), at(3), pin, all_overlays],
    ),
    "regression": (
        ("sine", "linear-regression", {"optimizer": "gd", "steps": 8, "split": "60/20/20"}),
        [at(2), setting("l1", 0.1), pin, setting("degree", 3), at(4), all_overlays],
    ),
    "neighbours": (
        ("moons", "knn", {"size": 30, "split": "60/20/20"}),
        [setting("k", 1), pin, setting("distance", "l1"), setting("standardize", True)],
    ),
    "components": (
        ("tilted", "pca", {"size": 30, "split": "60/20/20"}),
        [lambda s: s.viewed(angle=20.0), setting("components", 0), all_overlays],
    ),
    "clusters": (("clusters", "kmeans", {"size": 30}), [at(0), at(1), at(2), pin]),
}


@pytest.mark.parametrize("name", JOURNEYS)
def test_an_engine_that_has_seen_other_scenes_shows_what_a_new_one_shows(name):
    (source, model, settings), changes = JOURNEYS[name]
    scene, engine = named(source, model, **settings), Engine()
    for change in (at(None), *changes):
        scene = change(scene)
        pictures = pictures_of(scene)
        while (seen := engine.turn(Request(scene, pictures, budget=0.02))).busy:
            pass
        fresh = finished_frame(scene, pictures)
        assert seen.values.keys() == fresh.values.keys()
        assert [k for k, value in fresh.values.items() if not same(value, seen.get(k))] == []


@pytest.mark.parametrize(
    ("source", "model", "settings"),
    [
        ("moons", "knn", {}),
        ("overlap", "linear-classifier", {"steps": 5}),
        ("sine", "linear-regression", {"optimizer": "direct"}),
        ("tilted", "pca", {}),
    ],
)
def test_hidden_test_points_change_no_result(source, model, settings):
    scene = named(source, model, size=40, split="50/25/25", **settings)
    data, hidden = scene.data, scene.data.roles == Role.TEST
    moved = replace(data, x=data.x + 5 * hidden[:, None])
    if data.task is Task.REGRESS:
        moved = replace(moved, values=data.t + 1e4 * hidden)
    pictures = [picture for picture in pictures_of(scene) if not isinstance(picture, Points)]
    before, after = (finished_frame(s, pictures) for s in (scene, replace(scene, data=moved)))
    assert [kind for kind, value in before.values.items() if not same(value, after.get(kind))] == []
