from dataclasses import replace

import numpy as np
import pytest

from explorer.data.dataset import Task, make_dataset
from explorer.data.errors import InputError
from explorer.data.tables.choose import (
    dataset_like,
    guess_choice,
    resolve_choice,
    table_from_arrays,
    to_dataset,
)
from explorer.data.tables.read import read_text
from explorer.data.tables.write import points_csv, to_csv


def load(text, task=Task.CLASSIFY, features=None, target=None):
    table = read_text(text)
    return to_dataset(table, resolve_choice(table, task, features, target))


def test_defaults_leave_out_row_numbers_and_text():
    data = load(",x,colour,t\n1,5,#1f77b4,100\n2,6,#ff7f0e,99\n")
    assert (data.feature_names, data.class_names) == (("x",), ("99", "100"))


def test_only_chosen_columns_cost_rows():
    data = load("x,y,t\n1,NA,a\n?,2,a\n3,4,b\n5,6,b\n", features=["X"], target="3")
    assert (len(data), data.skipped_rows) == (3, 1)


def test_labels_merge_with_a_note():
    data = load("x,t\n0,cat\n1,Cat \n5, dog\n")
    assert data.class_names == ("cat", "dog")
    assert "Merged" in data.notes[-1]


@pytest.mark.parametrize("cell", ["4o", "inf", "1e+200"])
def test_a_bad_number_is_named(cell):
    with pytest.raises(InputError, match="line 4") as refusal:
        load(f"x,y,t\n1,2,a\n2,3,a\n3,{cell},b\n4,5,b\n")
    assert cell in str(refusal.value)


def test_queries_match_by_name_or_position():
    data = load("t,x,y\na,1,2\nb,3,4\n", target="t")
    x, targets = dataset_like(read_text("Y,x,t\n6,5,B\n8,7,new\n"), data)
    assert (x.tolist(), targets.tolist()) == ([[5, 6], [7, 8]], [1, -1])
    x, targets = dataset_like(read_text("5,6\n"), data)
    assert (x.tolist(), targets) == ([[5, 6]], None)
    x, _ = dataset_like(read_text("x,y\n1,2\n3,\n5,6\n"), data)
    assert np.isnan(x).any(axis=1).tolist() == [False, True, False]


def test_arrays():
    table = table_from_arrays([[1, 2], [3, None], [5, 6]], ["a", "a", "b"])
    assert to_dataset(table, guess_choice(table)).x.tolist() == [[1, 2], [5, 6]]
    for x, t in [([[1, 2], [3]], None), (np.zeros((2, 2, 2)), None), ([1, 2], [1]), ([], None)]:
        with pytest.raises(InputError):
            table_from_arrays(x, t)


def test_no_formula_is_exported():
    assert to_csv(["=a", "b"], [["@c", -1.5]]) == "'=a,b\n'@c,-1.5\n"


@pytest.mark.parametrize("seed", range(100))
def test_an_export_reads_back_the_same(seed):
    chance = np.random.default_rng(seed)
    awkward = ["=1+1", "-", "NA", "a,b", 'a "b"', "7", "# a", "'a", "é", "<b>", "x; y", "Total"]
    names = tuple(chance.permutation(awkward).tolist())
    count = chance.integers(2, 30)
    x = chance.normal(size=(count, 2)).round(chance.integers(16)) * 10.0 ** chance.integers(-9, 9)
    data = make_dataset(
        Task.CLASSIFY,
        x,
        labels=chance.integers(3, size=count),
        feature_names=names[:2],
        target_name=names[2],
        class_names=names[3:6],
    )
    data = replace(data, roles=chance.integers(3, size=count))
    back = load(points_csv(data))
    assert (*back.feature_names, back.target_name) == names[:3]
    assert np.array_equal(back.x, data.x)
    assert np.array_equal(back.roles, data.roles)
    assert [back.class_names[n] for n in back.labels] == [data.class_names[n] for n in data.labels]


def test_a_column_too_small_to_square_is_refused():
    with pytest.raises(InputError, match="too small"):
        load("x,t\n1e-200,a\n3e-200,b\n", target="t")
