import json
import re
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel
from pytest import approx

from explorer import cli
from explorer.engine.goals import GoalMet
from explorer.gui.lessons.covers import Thumbnail
from explorer.gui.lessons.panel import reflowed
from explorer.gui.theme import THEME
from explorer.gui.tools import TOOLS
from explorer.gui.views import LOWER_VIEWS, UPPER_VIEWS
from explorer.scene.lessons import lesson_names
from explorer.scene.lessons.format import LowerTab, ToolName, UpperTab
from tests.gui.driver import LEFT
from tests.scenes import named

MANUAL = (Path(__file__).parents[3] / "docs" / "lessons.md").read_text("utf-8")


def in_lesson(drive, source, step=0):
    d = drive(named("blobs", "knn"), size=(1280, 720))
    d.window.lessons.open(source)
    d.window.lessons.go_to(step)
    d.settle()
    return d, d.window.lessons


def test_a_file_can_name_exactly_the_windows_tabs_and_tools():
    for names, kinds in ((UpperTab, UPPER_VIEWS), (LowerTab, LOWER_VIEWS), (ToolName, TOOLS)):
        assert set(get_args(names)) == {kind.key for kind in kinds}


def test_the_manuals_example(study, tmp_path, capsys):
    path = tmp_path / "outlier.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1], "utf-8")
    assert not cli.main(["fit", str(path)])
    assert json.loads(capsys.readouterr().out)["weights"] == approx([2], abs=1e-4)
    s = study(str(path))
    s.answer("2")
    assert s.weights == approx([1, 2])
    s.go_on()
    with s.acting() as d:
        d.click((5, 0))
    assert s.training > 4
    assert s.panel.explanation.text().endswith("far point outweighs four near ones.")
    s.go_on(s.step.goal.training.min)


def test_leaving_brings_back_the_work_its_history_and_the_layout(drive):
    d = drive(named("blobs", "knn"))
    d.keys("2")
    d.click((0, 0))
    d.tool("erase")
    d.settle()
    work, width, lessons = d.scene, d.window.recipe.width(), d.window.lessons
    for name in ("fit-a-line", "nearest-neighbour"):
        lessons.open(name)
        d.tap(lessons.panel.next)
        d.tap(lessons.panel.show_me)
        d.settle()
    assert d.scene.data is not work.data and d.window.recipe.width() > width
    d.tap(lessons.panel.leave)
    d.settle()
    assert d.scene.content_key() == work.content_key() and not lessons.panel.isVisible()
    assert (d.data.tool.key, d.session.active_class, d.window.recipe.width()) == ("erase", 1, width)
    d.keys("Ctrl+Z")
    assert len(d.scene.data) == len(work.data) - 1


def test_a_clicker_reveals_before_it_moves_on_and_stays_on_the_last_step(drive):
    d, lessons = in_lesson(drive, "nearest-neighbour")
    seen = []
    for key in [*["PgDown"] * 8, "PgUp"]:
        d.keys(key)
        seen.append((lessons.index, lessons.explained))
    pairs = [(index, explained) for index in range(4) for explained in (False, True)]
    assert seen == [*pairs[1:], (3, True), (2, False)]


def test_a_wrong_answer_is_marked_beside_the_right_one_and_restart_asks_again(drive):
    d, lessons = in_lesson(drive, "choosing-k")
    wrong, other, right = lessons.panel.choices[:3]
    d.tap(wrong)
    d.tap(right)
    assert (wrong.property("mark"), right.property("mark")) == ("wrong", "right")
    assert wrong.isVisible() and not other.isVisible() and d.scene.chosen["k"] == 1
    d.tap(lessons.panel.restart)
    assert other.isVisible() and not lessons.panel.explanation.isVisible()
    assert d.scene.chosen["k"] == 15


def test_a_verdict_on_an_earlier_try_is_ignored(drive):
    d, lessons = in_lesson(drive, "learning-rate")
    verdicts = []
    d.window.player.shown.connect(lambda frame: frame.get(GoalMet) and verdicts.append(frame))
    d.keys("Shift+R")
    d.settle()
    assert lessons.explained
    d.tap(lessons.panel.restart)
    d.session.frame = verdicts[-1]
    lessons.show_frame(verdicts[-1])
    d.settle()
    assert not lessons.explained


def test_a_goal_is_noticed_while_the_run_plays(drive):
    d, lessons = in_lesson(drive, "perceptron")
    d.window.player.set_speed(3)
    d.keys("Space")
    d.until(lambda: lessons.explained)
    assert d.step >= 1


def test_an_explanation_does_not_move_the_slider_being_dragged(drive):
    d, lessons = in_lesson(drive, "xor-features", step=2)
    slider = d.window.recipe.control("degree").slider
    place = slider.mapToGlobal(slider.rect().center())
    d.slide(slider, 0.07, 0.14)
    d.settle()
    assert lessons.explained and slider.mapToGlobal(slider.rect().center()) == place


def test_the_lesson_stays_in_large_type_when_presenting(drive):
    d, lessons = in_lesson(drive, "ridge")
    small = lessons.panel.text.font().pixelSize()
    d.keys("F5")
    d.settle()
    assert lessons.panel.isVisible() and not d.window.recipe.isVisible()
    assert lessons.panel.text.font().pixelSize() == THEME.font().pixelSize() > small


def test_a_lessons_words_are_never_markup(drive, tmp_path):
    path, words = tmp_path / "odd.toml", "<h1>a</h1> &b"
    keys = "".join(f'{key} = "{words}"\n' for key in ("title", "text", "explain"))
    step = f'{keys}choices = ["{words}"]\nanswer = 1\nscene.data = "blobs"'
    path.write_text(f'title = "{words}"\n[[step]]\n{step}')
    _, lessons = in_lesson(drive, str(path))
    lessons.turn(1)
    showing = [label for label in lessons.panel.findChildren(QLabel) if words in label.text()]
    assert [label.textFormat() for label in showing] == [Qt.TextFormat.PlainText] * 4


def test_the_gallery_draws_each_lesson_and_opens_one(drive):
    d = drive(named("blobs", "knn"))
    d.keys("Ctrl+L")
    lessons = d.window.lessons
    gallery, tiles = lessons.gallery, lessons.gallery.tiles
    assert gallery.isVisible() and tiles.count() == len(lesson_names())
    d.until(lambda: not gallery.timer.isActive())
    images = [tiles.item(i).icon().pixmap(tiles.iconSize()).toImage() for i in range(tiles.count())]
    images.append(Thumbnail().pixmap(1).toImage())
    assert len({bytes(image.constBits()) for image in images}) == len(images)
    QTest.mouseClick(tiles.viewport(), LEFT, pos=tiles.visualItemRect(tiles.item(7)).center())
    assert not gallery.isVisible() and lessons.panel.title.text() == "Crawl"


def test_a_bad_file_from_the_gallery_is_explained_and_changes_nothing(drive, tmp_path):
    d, lessons = in_lesson(drive, "ridge")
    path, scene = tmp_path / "bad.toml", d.scene
    path.write_text('title = "No steps"')
    d.keys("Ctrl+L")
    d.tap(lessons.gallery.own)
    dialog = lessons.gallery.findChild(QFileDialog)
    dialog.focusWidget().setText(str(path))
    dialog.accept()
    assert "bad.toml" in d.window.notice.words.text() and "`step`" in d.window.notice.words.text()
    assert d.scene.data is scene.data and lessons.panel.isVisible()


def test_a_question_can_be_answered_and_left_by_keyboard(drive):
    d, lessons = in_lesson(drive, "softmax")
    for button, expected in (
        (lessons.panel.choices[2], (0, True)),
        (lessons.panel.next, (1, False)),
    ):
        for _ in range(200):
            if not button.hasFocus():
                d.keys("Tab")
        d.keys("Space")
        assert (lessons.index, lessons.explained) == expected


def test_the_title_names_what_is_on_screen(drive):
    d = drive(named("blobs", "knn"))
    d.click((0, 0))
    own = d.window.windowTitle()
    d.window.lessons.open("ridge")
    assert d.window.windowTitle().startswith("Lesson: Ridge and weight decay")
    assert not d.window.isWindowModified()
    d.window.lessons.leave()
    assert d.window.windowTitle() == own
    assert d.window.isWindowModified()


def test_lines_break_between_short_equations_and_inside_long_ones():
    assert reflowed("so w₁ + b < 0 and k = 3").split(" ") == [
        "so",
        "\xa0".join(["w₁", "+", "b", "<", "0"]),
        "and",
        "\xa0".join("k=3"),
    ]
    long = " + ".join(["wx"] * 20)
    assert reflowed(long) == long


def test_finishing_offers_the_next_lesson(drive):
    d, lessons = in_lesson(drive, "nearest-neighbour", 3)
    d.tap(lessons.panel.next)
    QTest.keyClick(lessons.gallery.tiles, Qt.Key.Key_Return)
    assert lessons.panel.place.text().endswith("Choosing k")
