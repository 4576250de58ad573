from dataclasses import replace

import numpy as np
import pytest

from explorer.data import edits
from explorer.data.dataset import Task
from explorer.data.errors import InputError
from explorer.learn import recipe
from explorer.learn.model import State
from explorer.scene.pins import run_labels
from explorer.scene.scene import Resume
from explorer.scene.sources import with_components_as_data, with_task
from tests.scenes import named


def in_mid_run(scene):
    return replace(scene, resume=Resume(5, State(np.ones(3))))


def test_tables_and_polynomials_are_standardized_and_tables_start_at_zero():
    scenes = [named("line"), named("line", degree=2), named("auto-mpg")]
    assert [scene.settings[recipe.STANDARDIZE] for scene in scenes] == [False, True, True]
    assert [scene.settings[recipe.START] for scene in scenes] == ["random", "random", "zero"]


def test_an_optimizer_gives_way_to_a_loss_that_it_cannot_take():
    scene = named("blobs", optimizer="newton").with_setting("loss", "hinge")
    assert scene.settings[recipe.OPTIMIZER] == "gd"
    assert "newton" not in scene.setting("optimizer").offered(scene.settings)


@pytest.mark.parametrize(
    ("key", "value", "carries_on"),
    [("learning-rate", 1, True), ("l2", 1, True), ("degree", 2, False), ("loss", "hinge", False)],
)
def test_training_carries_on_while_the_weights_keep_their_meaning(key, value, carries_on):
    assert bool(in_mid_run(named("blobs")).with_setting(key, value).resume) == carries_on


def test_a_new_class_restarts_training_and_a_new_point_does_not():
    scene, spot = in_mid_run(named("blobs", "softmax")), np.zeros((1, 2))
    assert scene.edited(edits.add_points(scene.data, spot, 1)).resume is scene.resume
    assert scene.edited(edits.add_points(edits.add_class(scene.data), spot, 2)).resume is None


def test_another_model_keeps_only_what_suits_it():
    scene = named("blobs", loss="hinge", l2=0.5, learning_rate=3).with_model("softmax")
    assert scene.chosen == {"l2": 0.5}


def test_pins_are_named_by_what_differs():
    scene = named("blobs", l2=0.5).pinned().with_setting("l2", 1)
    assert run_labels(scene) == ["L2 λ = 1", "L2 λ = 0.5"]


@pytest.mark.parametrize("tour", [[Task.CLASSIFY], [Task.PROJECT, Task.CLASSIFY]])
def test_a_good_car_does_23_mpg_however_one_gets_there(tour):
    scene = named("auto-mpg")
    mpg = scene.t
    for task in tour:
        scene = with_task(scene, task)
    assert scene.data.labels.tolist() == (mpg >= 23).tolist()
    assert scene.t.tolist() == named("auto-mpg", "knn").t.tolist()


@pytest.mark.parametrize(
    ("source", "task"),
    [("digits", Task.CLASSIFY), ("iris", Task.CLASSIFY), ("auto-mpg", Task.REGRESS)],
)
def test_components_as_data_keep_the_target(source, task):
    scene = with_components_as_data(with_task(named(source), Task.PROJECT))
    assert (scene.data.task, scene.data.feature_names) == (task, ("PC1", "PC2"))
    assert scene.t.tolist() == named(source).t.tolist()


def test_a_threshold_cuts_a_generated_target():
    line, cut = named("line"), named("line", "knn", threshold=0.5)
    assert cut.X.tolist() == line.X.tolist()
    assert cut.data.labels.tolist() == (line.t >= 0.5).tolist()


def test_a_generator_can_be_resized_for_clustering():
    scene = named("moons", "kmeans", size=50)
    assert (scene.data.task, scene.X.shape) == (Task.PROJECT, (50, 2))


@pytest.mark.parametrize("seed", [-1, 2**32, 1.5, "3"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        named("blobs").with_seed(seed)


def test_numbered_classes_show_a_threshold_only_once_they_are_cut():
    whole, cut = named("digits"), named("digits", threshold=2)
    offered = [scene.setting("threshold").applies(scene.settings) for scene in (whole, cut)]
    assert offered == [False, True]
    assert cut.data.labels.tolist() == (whole.t >= 2).tolist()
