import zipfile
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.data import edits
from explorer.data.dataset import Role, Task
from explorer.gui.files import readings
from explorer.scene.file import decode_scene, encode_scene
from tests.gui.driver import LEFT, NO_KEYS
from tests.gui.files_driver import Answer, answer, command, dialog, finish, open_file, told
from tests.scenes import named

CARS = "name;weight;power;mpg\na;1,5;50;30,5\nb;2,5;?;25,5\nc;3,5;70;20,5\nd;4,5;90;10,5\n"


@pytest.fixture
def user(drive):
    return drive(named("blobs", "knn"))


@pytest.fixture
def cars(tmp_path):
    (tmp_path / "cars.csv").write_text(CARS)
    return tmp_path / "cars.csv"


def pick(driver, picker, value):
    driver.pick(picker, value)
    finish(driver)


def untick(driver, position):
    dialog().columns.features.item(position).setCheckState(Qt.CheckState.Unchecked)
    finish(driver)


def accept(driver):
    driver.tap(dialog().ok)
    driver.session.set_playing(False)
    finish(driver)
    return driver.scene.data


def choose_columns(driver):
    driver.tap(driver.window.recipe.columns)
    finish(driver)
    return dialog()


def write_workbook(path, sheets):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"  # noqa: E501

    def sheet(name, rows):
        lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{"".join(lines)}</table:table>'

    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    body = "".join(sheet(*each) for each in sheets.items())
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:spreadsheet {spaces}>{body}</office:spreadsheet>")


def test_the_preview_shows_the_guess_and_opens_it(user, cars):
    open_file(user, cars)
    preview, cells = dialog(), dialog().rows.model()
    assert preview.layout_controls.separator.currentText() == "Semicolon"
    assert preview.layout_controls.decimal.currentText() == "Comma"
    assert cells.headerData(0, Qt.Orientation.Horizontal) == "name\ntext"
    assert [cells.index(1, n).data() for n in range(4)] == ["b", "2.5", "–", "25.5"]
    assert "Left out 1 row" in preview.notes.text()
    data = accept(user)
    assert data.x.tolist() == [[1.5, 50], [3.5, 70], [4.5, 90]]
    assert (data.task, data.t.tolist()) == (Task.REGRESS, [30.5, 20.5, 10.5])
    assert "Left out 1 row" in told(user)
    command(user, "undo")
    assert len(user.scene.data) == 20


def test_save_never_writes_over_the_table(user, cars):
    open_file(user, cars)
    accept(user)
    command(user, "save")
    assert dialog().selectedFiles()[0].endswith("cars.mlx.json")
    dialog().reject()


def test_a_threshold_makes_classes_and_faults_stay_in_the_dialog(user, cars):
    open_file(user, cars)
    preview = dialog()
    pick(user, preview.columns.task, "classify")
    QTest.keyClicks(preview.columns.threshold, "2x")
    assert "must be a number" in preview.fault.text() and not preview.ok.isEnabled()
    QTest.keyClick(preview.columns.threshold, Qt.Key.Key_Backspace)
    QTest.keyClicks(preview.columns.threshold, "5")
    user.tap(preview.columns.none)
    finish(user)
    assert "Tick at least one" in preview.fault.text() and not preview.ok.isEnabled()
    user.tap(preview.columns.all)
    untick(user, 2)
    data = accept(user)
    assert (data.feature_names, data.labels.tolist()) == (("weight",), [1, 1, 0, 0])


def test_the_layout_can_be_corrected_after_a_failure(user, tmp_path):
    (tmp_path / "a.csv").write_text("2020;2021\n1,500;2\n2,500;4\n3,500;7\n")
    open_file(user, tmp_path / "a.csv")
    preview, layout = dialog(), dialog().layout_controls
    layout.header.setValue(99)
    finish(user)
    assert preview.fault.isVisible() and "--" not in preview.fault.text()
    assert (preview.ok.isEnabled(), preview.rows.model().rowCount()) == (False, 0)
    layout.header.setValue(1)
    pick(user, layout.separator, ";")
    pick(user, layout.decimal, ",")
    data = accept(user)
    assert (data.feature_names, data.x.ravel().tolist()) == (("2020",), [1.5, 2.5, 3.5])


def test_another_sheet_can_be_chosen_when_the_first_fails(user, tmp_path):
    sheets = {"Wide": [range(1001)] * 3, "Good": [("a", "b"), (1, 5), (2, 7), (3, 8)]}
    write_workbook(tmp_path / "a.ods", sheets)
    open_file(user, tmp_path / "a.ods")
    assert "1,001 columns" in dialog().fault.text()
    pick(user, dialog().layout_controls.sheet, "Good")
    assert accept(user).t.tolist() == [5, 7, 8]


def test_cancelling_stops_the_reader(user, cars, monkeypatch):
    gate, stopped = Event(), Event()

    def slow(path, options, progress):
        progress(0.4)
        gate.wait(60)
        with pytest.raises(Exception):  # noqa: B017
            progress(0.5)
        stopped.set()

    monkeypatch.setattr(readings, "read_table", slow)
    user.window.files.opening.open_path(cars)
    user.until(lambda: dialog().bar.value() == 40)
    dialog().reject()
    gate.set()
    user.until(stopped.is_set)
    assert len(user.scene.data) == 20


def test_pasted_cells_are_unsaved_work(user):
    QApplication.clipboard().clear()
    command(user, "paste")
    assert "no table to paste" in told(user)
    QApplication.clipboard().setText("a\tb\tkind\n1\t2\tcat\n3\t4\tdog\n")
    user.keys("Ctrl+V")
    finish(user)
    assert accept(user).class_names == ("cat", "dog")
    assert user.window.isWindowModified()


def test_a_file_dropped_on_the_plot_opens_after_the_question(user, cars):
    user.click((0, 0))
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(cars)])
    where, actions = user.data.mapTo(user.window, QPointF(200, 200)), Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(where, actions, content, LEFT, NO_KEYS)
        QApplication.sendEvent(user.window.windowHandle(), event)
    finish(user)
    assert len(accept(user)) == 21
    answer(user, Answer.Discard)
    assert user.scene.data.name == "cars.csv"


def test_a_window_started_on_a_table_tells_what_was_left_out(drive, cars):
    driver = drive(named(str(cars), steps=5))
    driver.window.files.start(str(cars))
    assert "Left out 1 row" in told(driver)
    assert driver.window.files.documents.current.path is None


def test_choosing_columns_keeps_edits_unless_asked(drive, cars):
    driver = drive(named(str(cars), "knn", threshold=25))
    driver.session.edit_data("move", lambda data: edits.move_points(data, [0], np.array([1, 0])))
    driver.session.edit_data("role", lambda data: edits.set_role(data, [2], Role.TEST))
    driver.session.edit_data("name", lambda data: edits.rename_class(data, 0, "thirsty"))
    assert choose_columns(driver).columns.threshold.text() == "25"
    untick(driver, 1)
    data = accept(driver)
    assert (data.x.tolist(), data.roles.tolist()) == ([[2.5], [3.5], [4.5]], [0, 0, 2])
    assert (data.class_names[0], data.threshold, data.edited) == ("thirsty", 25, True)
    driver.tap(choose_columns(driver).original)
    finish(driver)
    assert accept(driver).x.tolist() == [[1.5], [2.5], [3.5], [4.5]]


def test_columns_of_a_reopened_scene_can_be_dropped_and_taken_back(drive):
    driver = drive(decode_scene(encode_scene(named("iris", "knn"))))
    before = driver.scene.data
    choose_columns(driver)
    untick(driver, 0)
    assert accept(driver).feature_names == before.feature_names[1:]
    driver.tap(choose_columns(driver).columns.all)
    finish(driver)
    assert accept(driver).x.tolist() == before.x.tolist()
