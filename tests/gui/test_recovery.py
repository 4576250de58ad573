import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

from explorer.gui.files.recovery import abandoned_copies
from explorer.scene.file import load_scene, save_scene
from tests.gui.files_driver import Answer, answer, command, entries, finish, save_as, told
from tests.scenes import named

# Draws two points, and waits to be killed in the middle of dragging one.
EDITOR = """
from explorer.gui import app
from tests.gui.driver import LEFT, Driver
from tests.scenes import named

with app.opened(named("blobs", "knn")) as window:
    window.files.start(None)
    driver = Driver(window)
    driver.settle()
    driver.click((0.5, 2))
    driver.click((-0.5, -2))
    driver.tool("move")
    driver.settle()
    driver.press((0.5, 2))
    driver.move((1.5, 1), held=LEFT)
    driver.until(lambda: window.files.recovery.up_to_date)
    print(driver.scene.X.tolist(), flush=True)
    app.run(window)
"""


@pytest.fixture
def start(drive):
    def started():
        driver = drive(named("line", steps=5), size=(1000, 600))
        driver.window.files.start(None)
        return driver

    return started


def folder():
    return Path(os.environ["ML_EXPLORER_HOME"], "recovery")


def copies(driver):
    driver.until(lambda: driver.window.files.recovery.up_to_date)
    return list(folder().glob("*/*.mlx.json"))


def abandon(source, time):
    path = folder() / f"window-{source}" / "work.mlx.json"
    path.parent.mkdir(parents=True)
    save_scene(named(source, "knn"), path)
    os.utime(path, (time, time))
    return path


def test_a_killed_process_gets_its_points_back(start):
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", EDITOR], stdout=subprocess.PIPE, cwd=root
    ) as other:
        try:
            points = other.stdout.readline().decode().strip()
            while_alive = start()
            assert told(while_alive) == ""
            assert while_alive.window.close()
        finally:
            other.kill()
    driver = start()
    driver.tap(driver.window.notice.offer)
    finish(driver)
    assert len(driver.scene.data) > 21 and str(driver.scene.X.tolist()) == points
    assert driver.window.isWindowModified()
    assert (len(copies(driver)), abandoned_copies()) == (1, {})


def test_two_windows_keep_a_copy_each(start):
    first = start()
    first.click((0, 0))
    (kept,) = copies(first)
    second = start()
    assert told(second) == ""
    second.click((0, 0))
    assert len(copies(second)) == 2
    second.window.close()
    answer(second, Answer.Discard)
    second.until(second.window.isHidden)
    assert copies(first) == [kept]


def test_a_copy_exists_only_while_there_is_something_to_lose(start, tmp_path):
    driver = start()
    driver.set("steps", 9)
    assert not copies(driver)
    driver.click((0, 0))
    assert copies(driver)
    save_as(driver, tmp_path / "a")
    assert not copies(driver) and not list(folder().iterdir())
    command(driver, "undo")
    assert [len(load_scene(copy).data) for copy in copies(driver)] == [20]
    assert not [timer for timer in driver.window.files.findChildren(QTimer) if timer.isActive()]


def test_during_a_lesson_the_copy_is_the_users_own(start):
    driver = start()
    driver.click((0, 0))
    driver.session.lend_to_lesson(named("moons", "knn"))
    command(driver, "clear")
    assert [len(load_scene(copy).data) for copy in copies(driver)] == [21]


def test_ignored_offers_wait_until_they_are_recovered_or_discarded(start):
    older, newer = abandon("xor", 1e9), abandon("moons", 2e9)
    ignoring = start()
    assert "1 more" in told(ignoring)
    assert ignoring.window.close()
    assert list(abandoned_copies()) == [newer, older]
    driver = start()
    entries(driver.window.files.recover_menu)[1].trigger()
    finish(driver)
    assert (driver.scene.data.name, list(abandoned_copies())) == ("XOR", [newer])
    entries(driver.window.files.recover_menu)[-1].trigger()
    answer(driver, Answer.Discard)
    assert [load_scene(copy).data.name for copy in copies(driver)] == ["XOR"]


def test_a_damaged_copy_is_reported_and_kept(start):
    path = abandon("xor", 1e9)
    path.write_text("{")
    driver = start()
    driver.tap(driver.window.notice.offer)
    finish(driver)
    assert "damaged" in told(driver) and path.exists()


def test_a_folder_that_cannot_be_written_is_reported_once(start):
    folder().write_text("in the way")
    driver, messages = start(), []
    driver.session.notified.connect(messages.append)
    for x in (0, 1):
        driver.click((x, -1))
        assert not copies(driver)
    assert len(messages) == 1 and "would not survive a crash" in messages[0]
