import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from explorer.data.errors import InputError
from explorer.gui.files import saving
from explorer.gui.files.dialogs import Wait
from explorer.scene.file import decode_scene, load_scene, save_scene
from tests.gui.driver import pixels_of
from tests.gui.files_driver import (
    Answer,
    answer,
    choose_file,
    command,
    dialog,
    entries,
    finish,
    open_file,
    save_as,
    told,
)
from tests.scene.damage import damaged_files, ten_classes
from tests.scenes import drawn, named


@pytest.fixture
def user(drive):
    driver = drive(named("blobs", steps=20))
    driver.window.files.start(None)
    return driver


@pytest.fixture
def moons(tmp_path):
    save_scene(named("moons", "knn"), tmp_path / "moons.mlx.json")
    return tmp_path / "moons.mlx.json"


@pytest.mark.parametrize(
    "make",
    [
        lambda: drawn("linear-classifier", np.zeros((0, 2)), []),
        ten_classes,
        lambda: replace(named("auto-mpg", steps=30).pinned(), step=7),
    ],
    ids=["empty", "ten classes", "table"],
)
def test_a_saved_scene_reopens_to_the_same_picture(drive, tmp_path, make):
    def picture(driver):
        driver.window.notice.hide()
        driver.settle()
        return [pixels_of(view) for view in driver.window.views]

    first = drive(make())
    first.session.change_view(cameras={"data": (*first.data.box.shifted(np.ones(2)), 0.0)})
    save_as(first, tmp_path / "a")
    before = picture(first)
    second = drive(named("line", steps=5))
    open_file(second, tmp_path / "a.mlx.json")
    np.testing.assert_equal(picture(second), before)


def test_saving_while_playing_keeps_the_step_on_screen(drive, tmp_path):
    driver = drive(replace(named("overlap", optimizer="sgd"), step=0), playing=True)
    save_as(driver, tmp_path / "a")
    driver.until(lambda: driver.step > 3)
    shown = driver.step
    driver.session.go_to(shown + 50)
    driver.window.commands.actions["save"].trigger()
    finish(driver)
    assert load_scene(tmp_path / "a.mlx.json").step == shown


def test_the_title_follows_the_file_and_its_changes(user, tmp_path):
    user.click((0, 0))
    assert user.window.isWindowModified()
    save_as(user, tmp_path / "run 0.5")
    assert user.window.windowHandle().title() == "run 0.5.mlx.json – ML Explorer"
    user.set("steps", 30)
    assert user.window.isWindowModified()
    command(user, "undo")
    assert not user.window.isWindowModified()


def test_adding_the_suffix_never_replaces_a_file_unasked(user, moons):
    save_as(user, moons.with_name("moons"))
    answer(user, Answer.Cancel)
    assert load_scene(moons).model == "knn"
    save_as(user, moons.with_name("moons"))
    answer(user, Answer.Yes)
    assert load_scene(moons).model == "linear-classifier"


def test_after_undoing_an_open_save_goes_to_the_earlier_file(user, moons, tmp_path):
    save_as(user, tmp_path / "mine")
    open_file(user, moons)
    command(user, "undo")
    user.settle()
    user.click((0, 0))
    command(user, "save")
    assert len(load_scene(tmp_path / "mine.mlx.json").data) == 21
    assert len(load_scene(moons).data) == 200


def test_a_file_belongs_to_the_scene_that_last_opened_it(user, moons):
    open_file(user, moons)
    command(user, "clear")
    open_file(user, moons)
    answer(user, Answer.Discard)
    command(user, "undo")
    command(user, "save")
    dialog().reject()
    assert (len(user.scene.data), len(load_scene(moons).data)) == (0, 200)
    command(user, "redo")
    assert user.window.files.documents.current.path == moons


def test_new_asks_first_and_can_be_undone(user):
    user.click((0, 0))
    user.keys("Ctrl+N")
    answer(user, Answer.Cancel)
    assert len(user.scene.data) == 21
    command(user, "new")
    answer(user, Answer.Discard)
    assert (len(user.scene.data), user.window.isWindowModified()) == (0, False)
    command(user, "undo")
    assert (len(user.scene.data), user.window.isWindowModified()) == (21, True)


def test_trying_settings_on_an_example_closes_without_a_question(user):
    user.set("steps", 30)
    user.choose_model("knn")
    assert user.window.close()


def test_a_window_that_hands_its_scene_back_closes_without_a_question(drive):
    driver = drive(named("blobs", "knn"))
    driver.window.files.start(None, hands_back=True)
    driver.click((0, 0))
    assert driver.window.close()


def test_closing_saves_first_and_stays_if_that_fails(user, tmp_path, monkeypatch):
    def refuse(*_):
        raise InputError("The disk is full.")

    def close_and_save():
        assert not user.window.close()
        answer(user, Answer.Save)
        choose_file(user, tmp_path / "a")

    user.click((0, 0))
    with monkeypatch.context() as patch:
        patch.setattr(saving, "save_scene", refuse)
        close_and_save()
    assert (told(user), user.window.isWindowModified()) == ("The disk is full.", True)
    close_and_save()
    user.until(user.window.isHidden)
    assert len(load_scene(tmp_path / "a.mlx.json").data) == 21


def test_a_slow_save_can_be_cancelled_and_closing_waits_for_one(user, tmp_path, monkeypatch):
    gate = Event()
    monkeypatch.setattr(saving, "save_scene", lambda *given: gate.wait(60) and save_scene(*given))
    gate.set()
    save_as(user, tmp_path / "a")
    gate.clear()
    user.click((0, 0))
    user.window.commands.actions["save"].trigger()
    user.until(lambda: isinstance(dialog(), Wait))
    dialog().cancel.click()
    gate.set()
    user.window.files.saving.writer.stop()
    assert len(load_scene(tmp_path / "a.mlx.json").data) == 20
    user.window.commands.actions["save"].trigger()
    assert not user.window.close()
    user.until(user.window.isHidden)
    assert len(load_scene(tmp_path / "a.mlx.json").data) == 21


def test_a_lesson_never_saves_over_the_users_file(user, moons, tmp_path):
    open_file(user, moons)
    user.session.lend_to_lesson(named("line"))
    command(user, "save")
    choose_file(user, tmp_path / "lesson")
    assert load_scene(tmp_path / "lesson.mlx.json").model == "linear-regression"
    assert (load_scene(moons).model, user.window.files.documents.name) == ("knn", moons.name)


def test_a_damaged_file_leaves_the_work_alone(user, moons):
    moons.write_bytes(moons.read_bytes()[:900])
    user.click((0, 0))
    open_file(user, moons)
    assert "moons.mlx.json: it is damaged" in told(user)
    assert (dialog(), len(user.scene.data)) == (None, 21)


def test_whatever_damage_opens_also_paints(drive):
    driver, scenes = drive(named("blobs", "knn"), size=(1000, 600)), []
    for text in damaged_files(250):
        with suppress(InputError):
            scenes.append(decode_scene(text))
    assert len(scenes) > 20
    for scene in scenes:
        driver.session.open_scene("open", scene)
        driver.settle()
        assert driver.frame.scene.data is scene.data
        assert pixels_of(driver.data).std() > 0


def test_recent_files_are_listed_newest_first_in_any_window(user, drive, moons, tmp_path):
    open_file(user, moons)
    save_as(user, tmp_path / "R&D, 2")
    other = drive(named("line", steps=5))
    newest, older, clear = entries(other.window.files.recent_menu)
    assert newest.text().startswith("R&&D, 2.mlx.json")
    older.trigger()
    finish(other)
    assert other.scene.model == "knn"
    clear.trigger()
    assert len(entries(other.window.files.recent_menu)) == 1


def test_a_window_started_on_a_scene_saves_to_it(drive, moons):
    driver = drive(load_scene(moons))
    driver.window.files.start(str(moons))
    driver.click((0, 0))
    driver.keys("Ctrl+S")
    finish(driver)
    assert len(load_scene(moons).data) == 201


def test_a_window_that_was_not_started_leaves_no_trace(drive, moons):
    driver = drive(named("blobs", "knn"))
    open_file(driver, moons)
    driver.settle()
    driver.click((0, 0))
    assert driver.window.close()
    assert not list(Path(os.environ["ML_EXPLORER_HOME"]).iterdir())


def test_a_lessons_file_opens_as_a_lesson_and_a_scene_leaves_it(user, moons):
    own = user.scene.data
    lesson = moons.with_name("lesson.toml")
    lesson.write_text('title = "A"\n[[step]]\ntitle = "B"\ntext = "C"\nscene.data = "xor"\n')
    open_file(user, lesson)
    assert user.scene.data.name == "XOR" and user.session.work.data is own
    open_file(user, moons)
    assert user.session.work is user.scene and user.scene.model == "knn"
