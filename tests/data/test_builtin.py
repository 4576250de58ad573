import pytest

from explorer.data.builtin import BUILTIN, load_builtin
from explorer.data.dataset import Task
from explorer.data.errors import InputError

SHAPES = {
    "auto-mpg": (392, 6),
    "iris": (150, 4),
    "penguins": (342, 4),
    "wine": (178, 13),
    "digits": (1797, 64),
}


@pytest.mark.parametrize("name", BUILTIN)
def test_each_loads_whole_and_for_every_task(name):
    data = load_builtin(name)
    assert data.x.shape == SHAPES[name]
    assert data.notes == ()
    assert set(BUILTIN[name].plot_columns) <= set(data.feature_names)
    assert [load_builtin(name, task).task for task in Task] == list(Task)
    assert load_builtin(name, Task.PROJECT).labels.any()


def test_good_cars_do_23_mpg_and_above():
    good = load_builtin("auto-mpg").t >= 23
    assert (load_builtin("auto-mpg", Task.CLASSIFY).labels == good).all()


def test_an_unknown_name_lists_the_real_ones():
    with pytest.raises(InputError, match="penguins"):
        load_builtin("pinguins")
