from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from explorer.data import edits
from explorer.data.builtin import load_builtin
from explorer.data.dataset import Task, make_dataset
from explorer.data.errors import InputError
from explorer.data.generators import default_sample, generate
from explorer.data.threshold import with_threshold

BLOBS, LINE = (generate(default_sample(name)) for name in ("blobs", "line"))


def test_adding_moving_and_removing_touch_only_their_points():
    added = edits.add_points(LINE, np.array([[7.0]]), values=np.array([8.0]))
    moved = edits.move_points(added, [20], np.array([1.0]), target_shift=-2)
    left = edits.remove_points(moved, np.arange(1, 20))
    assert left.x.tolist() == [[LINE.x[0, 0]], [8]] and left.t.tolist() == [LINE.t[0], 6]
    assert (len(LINE), added.x[20, 0], len(edits.clear(left))) == (20, 7, 0)


@pytest.mark.parametrize("far", [1e101, np.inf, np.nan])
def test_points_too_far_out_are_refused(far):
    with pytest.raises(InputError, match="within"):
        edits.add_points(BLOBS, np.array([[0, far]]))
    with pytest.raises(InputError, match="within"):
        edits.move_points(LINE, [0], np.zeros(1), target_shift=far)


def test_classes_have_distinct_names_and_a_limit():
    data = edits.rename_class(BLOBS, 0, "  C ")
    for name in ("B", " "):
        with pytest.raises(InputError, match="name"):
            edits.rename_class(data, 0, name)
    for _ in range(8):
        data = edits.add_class(data)
    assert len(set(data.class_names)) == 10
    with pytest.raises(InputError, match="10 classes"):
        edits.add_class(data)


def test_at_the_threshold_is_the_later_class():
    data = make_dataset(Task.REGRESS, np.zeros((3, 1)), values=np.array([1, 2, 3]))
    assert with_threshold(data, 2).labels.tolist() == [0, 1, 1]


def contents(data):
    target = data.t.tolist() if data.task is Task.REGRESS else data.labels.tolist()
    classes = data.class_names if data.task is Task.CLASSIFY else None
    return data.task, data.x.tolist(), target, data.feature_names, data.target_name, classes


@pytest.mark.parametrize(
    "data",
    [
        BLOBS,
        LINE,
        load_builtin("iris"),
        load_builtin("digits"),
        edits.rename_class(load_builtin("digits"), 0, "nought"),
        load_builtin("auto-mpg"),
        load_builtin("auto-mpg", Task.CLASSIFY),
        replace(generate(default_sample("tilted")), from_table=True),
    ],
    ids=lambda data: data.name,
)
def test_any_tour_of_the_tasks_comes_back_to_the_same_data(data):
    for tour in product(Task, repeat=3):
        changed = data
        for task in (*tour, data.task):
            changed = edits.for_task(changed, task)
        assert contents(changed) == contents(data), tour


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 0, 0, 1], [0, 0, 0, 1]),
        ([3, -1, 7, 7], [1, 0, 2, 2]),
        ([0.5, 2.5, 1.5, 3.5], [0, 1, 0, 1]),
        ([0.5, 0.5, 0.5, 3.5], [0, 0, 0, 1]),
    ],
)
def test_a_tables_numeric_target_gives_classes_that_all_have_points(values, labels):
    data = replace(make_dataset(Task.REGRESS, np.zeros((4, 1)), values=values), from_table=True)
    assert edits.for_task(data, Task.CLASSIFY).labels.tolist() == labels
