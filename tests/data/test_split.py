import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from explorer.data import edits
from explorer.data.dataset import Role, Task, make_dataset
from explorer.data.split import deal

SPLITS = st.sampled_from([(100, 0, 0), (60, 20, 20), (50, 0, 50), (70, 15, 15), (1, 50, 49)])


def points(*sizes):
    labels = np.repeat(range(len(sizes)), sizes)
    x = np.arange(len(labels))[:, None]
    return make_dataset(Task.CLASSIFY, x, labels=labels, class_names=("A", "B", "C"))


def held(data, label):
    return np.bincount(data.roles[data.labels == label], minlength=3)


@given(st.lists(st.integers(1, 60), min_size=1, max_size=3), SPLITS, st.integers(0, 99))
def test_each_class_gets_its_shares_and_a_training_point(sizes, split, seed):
    data = deal(points(*sizes), split, seed)
    for label, size in enumerate(sizes):
        wanted = np.array(split) * size / 100
        assert np.abs(held(data, label) - wanted).max() < 1
        assert held(data, label)[Role.TRAIN] > 0


def test_the_seed_decides():
    first, again, other = (deal(points(30, 30), (60, 20, 20), seed).roles for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()


def test_edits_leave_the_other_roles_alone_and_keep_the_shares():
    data = deal(points(10, 10), (60, 20, 20), 0)
    edited = data
    for _ in range(4):
        edited = edits.add_points(edited, np.zeros((10, 1)), label=1)
    assert held(edited, 1).tolist() == [30, 10, 10]
    edited = edits.relabel(edits.move_points(edited, [3], np.ones(1)), [4], 2)
    assert edits.remove_points(edited, [0]).roles[:19].tolist() == data.roles[1:].tolist()


def test_a_role_set_by_hand_outlasts_a_new_split():
    data = deal(edits.set_role(points(5, 5), [2], Role.TEST), (100, 0, 0), 7)
    assert data.rows(Role.TEST).tolist() == [2]
    assert data.inputs(Role.TEST).tolist() == [[2]]
