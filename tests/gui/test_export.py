"""The Export menu, driven through its shortcuts and dialogs."""

import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from explorer.engine.pictures.regions import Regions
from explorer.engine.result import run_to
from explorer.engine.run import Run
from explorer.engine.timeline import Progress
from explorer.gui.export import shoot
from explorer.gui.export.dialog import PictureDialog
from explorer.gui.export.gif import schedule
from explorer.gui.files.dialogs import Wait
from tests.scenes import drawn, named

SVG = "{http://www.w3.org/2000/svg}"


def shown(driver, kind):
    def found():
        return [dialog for dialog in driver.window.findChildren(kind) if dialog.isVisible()]

    driver.until(found)
    return found()[0]


def name_the_file(driver, path):
    dialog = shown(driver, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def finish(driver):
    driver.until(lambda: not driver.window.exports.exporter.busy)
    return driver.window.notice.words.text()


def begin(driver, path, view="data", scale=1, size=None):
    driver.window.commands.actions["picture"].trigger()
    dialog = shown(driver, PictureDialog)
    driver.pick(dialog.views, view)
    driver.pick(dialog.formats, path.suffix[1:])
    dialog.scale.setValue(scale)
    if size:
        dialog.across.setValue(size[0])
        dialog.down.setValue(size[1])
    driver.tap(dialog.save)
    name_the_file(driver, path)


def export(driver, path, **order):
    begin(driver, path, **order)
    assert finish(driver) == f"Exported {path.name}."
    return path


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"), int)


def words(path):
    return "".join(text.text or "" for text in ElementTree.parse(path).iter(SVG + "text"))


def test_a_figure_stands_alone(drive, tmp_path):
    scene = named("blobs", learning_rate=0.1).pinned().with_setting("learning-rate", 0.5)
    names = ('<b id="x">&amp;', "Gentoo\x01")
    driver = drive(replace(scene, data=replace(scene.data, class_names=names), step=4))
    path = export(driver, tmp_path / "figure.svg")
    text = words(path)
    for part in (names[0], "Gentoo", "step 4", "α = 0.1", "α = 0.5", "accuracy", "x₁", "z = "):
        assert part in text
    assert "Click" not in text and "+ class" not in text
    assert len(list(ElementTree.parse(path).iter(SVG + "image"))) == 1
    assert "Drag" not in words(export(driver, tmp_path / "globe.svg", view="globe"))
    assert "Regress" in words(export(driver, tmp_path / "window.svg", view="window"))


@pytest.mark.parametrize("view", ["data", "window"])
def test_pointing_and_selecting_leave_no_marks(drive, tmp_path, view):
    driver = drive(replace(named("blobs"), step=3))
    before = pixels(export(driver, tmp_path / "before.png", view=view))
    driver.move(driver.scene.data.x[0])
    driver.session.select(np.arange(3))
    driver.settle()
    assert np.array_equal(pixels(export(driver, tmp_path / "after.png", view=view)), before)


def test_a_picture_taken_during_training_is_that_of_the_paused_step(drive, tmp_path):
    scene = replace(named("moons", "network"), step=0)
    driver = drive(scene, playing=True)
    driver.until(lambda: driver.step > 3)
    step = driver.step
    live = pixels(export(driver, tmp_path / "live.png"))
    driver.window.player.seek(step)
    driver.settle()
    assert np.array_equal(live, pixels(export(driver, tmp_path / "paused.png")))


def test_maps_are_made_for_the_pixels_without_training_again(drive, tmp_path, monkeypatch):
    driver = drive(named("moons", "knn"))
    asked, make = [], Regions.make
    monkeypatch.setattr(Regions, "make", lambda *both: asked.append(both[0]) or make(*both))
    monkeypatch.setattr(Run, "_build", None)
    assert pixels(export(driver, tmp_path / "fine.png", scale=3)).shape == (1800, 2400, 3)
    assert 2000 < asked[-1].viewport.columns < 2400


def test_the_clipboard(drive):
    driver = drive(replace(named("line"), step=7))
    driver.keys("Ctrl+Shift+C")
    assert finish(driver) == "Copied the picture."
    assert QApplication.clipboard().image().size().toTuple() == (1600, 1200)
    driver.keys("Ctrl+Shift+P")
    finish(driver)
    variables = {}
    exec(QApplication.clipboard().text(), variables)
    assert variables["w"] == pytest.approx(run_to(driver.scene, 7).state.weights)
    driver.choose_model("network-regression")
    assert not driver.window.commands.actions["python"].isEnabled()


def test_an_animation_ends_on_the_final_picture_and_harms_nothing(drive, tmp_path):
    driver = drive(replace(named("blobs", steps=12), step=2))
    scene, size = driver.scene, (480, 400)
    with Image.open(export(driver, tmp_path / "run.gif", size=size)) as gif:
        frames = [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif)]
    assert driver.scene is scene and not driver.session.undo_stack.count()
    assert len(frames) == 13 and not np.array_equal(frames[0], frames[-1])
    driver.window.player.seek(12)
    driver.settle()
    errors = np.abs(frames[-1] - pixels(export(driver, tmp_path / "end.png", size=size)))
    assert errors.mean() < 1 and not errors[0].any()


@pytest.mark.parametrize("way", ["cancel", "close"])
def test_an_animation_can_be_abandoned(drive, tmp_path, monkeypatch, way):
    def endless(twin, scale, until):
        yield from twin.turn_to(1)
        while True:
            yield 0.5

    monkeypatch.setattr(shoot, "_animation", endless)
    driver = drive(named("blobs", steps=5))
    begin(driver, tmp_path / "run.gif")
    wait = shown(driver, Wait)
    driver.tap(wait.cancel) if way == "cancel" else driver.window.close()
    assert not driver.window.exports.exporter.busy and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("first", "last", "eventful"), [(0, 0, 1), (0, 1, 1), (0, 9, 9), (40, 500, 15), (0, 10**8, 300)]
)
def test_the_steps_of_an_animation(first, last, eventful):
    times = schedule(Progress(last, first, last, True, eventful))
    steps = list(times)
    assert steps == sorted(steps) and (steps[0], steps[-1]) == (first, last)
    assert len(steps) <= 70 and sum(times.values()) < 10_000
    watched = sum(time for step, time in times.items() if step <= first + eventful)
    assert watched >= sum(times.values()) / 2


def test_tables(drive, tmp_path):
    driver = drive(replace(drawn("linear-regression", [[1], [2], [4]], [3, 5, 8]), step=2))
    tables = {}
    for key in ("points", "history"):
        driver.window.commands.actions[f"{key}-csv"].trigger()
        name_the_file(driver, tmp_path / key)
        finish(driver)
        tables[key] = list(
            csv.reader((tmp_path / f"{key}.csv").read_text("utf-8-sig").splitlines())
        )
    assert [row[:2] for row in tables["points"]] == [["x", "t"], ["1", "3"], ["2", "5"], ["4", "8"]]
    assert [row[0] for row in tables["history"]] == ["step", "0", "1", "2"]


def test_refusals_are_told(drive, tmp_path):
    driver = drive(drawn("linear-classifier", [[0, 0]], [0]))
    driver.keys("Ctrl+Shift+P")
    assert "one class" in finish(driver)
    (tmp_path / "gone").mkdir()
    begin(driver, tmp_path / "gone" / "plot.png")
    (tmp_path / "gone").rmdir()
    assert finish(driver).startswith("Cannot write plot.png")
    driver.window.commands.actions["animation"].trigger()
    dialog = shown(driver, PictureDialog)
    dialog.scale.setValue(8)
    assert "limit of 5 million" in dialog.summary.text() and not dialog.save.isEnabled()


def samples_of(image):
    image = image.scaled(40, 30, mode=Qt.TransformationMode.SmoothTransformation)
    return np.array([[image.pixelColor(x, y).getRgb() for x in range(40)] for y in range(30)])


def test_a_viewer_that_cannot_clip_shows_the_same_figure(drive, tmp_path):
    driver = drive(named("line", "linear-regression"))
    vector, bitmap = (export(driver, tmp_path / name, view="curve") for name in ("a.svg", "a.png"))
    image = QImage(800, 600, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(vector)).render(painter)
    assert np.abs(samples_of(image) - samples_of(QImage(str(bitmap)))).max() < 60


def test_the_preview_is_of_the_choice_and_the_size_is_kept(drive, tmp_path):
    driver = drive(named("line", "linear-regression"))
    exported = QImage(str(export(driver, tmp_path / "a.png", view="cost", size=(640, 400))))
    driver.window.commands.actions["picture"].trigger()
    dialog = shown(driver, PictureDialog)
    assert dialog.order.size == (640, 400)
    gaps = []
    for view in ("curve", "cost"):
        driver.pick(dialog.views, view)
        driver.until(lambda: not dialog.preview.pixmap().isNull())
        previewed = dialog.preview.pixmap().toImage()
        gaps.append(np.abs(samples_of(previewed) - samples_of(exported)).mean())
    assert gaps[0] > 20 and gaps[1] < 3
    dialog.across.setValue(5)
    assert dialog.preview.pixmap().isNull() and not dialog.save.isEnabled()
