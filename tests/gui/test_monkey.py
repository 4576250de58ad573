import pytest

from explorer.scene.sources import opening_scene
from tests.gui.monkey import Monkey


@pytest.mark.parametrize("seed", range(3))
def test_a_short_spell_of_random_use_breaks_nothing(drive, tmp_path, seed):
    window = drive(opening_scene(), playing=True, size=(1280, 720))
    monkey = Monkey(window, seed, tmp_path)
    monkey.run(400)
    assert len(monkey.log) > 400 and not window.faults
