"""The tools, through real mouse and key events."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from explorer.data.dataset import Role, Task
from explorer.gui.dataset_picker import DatasetPicker
from tests.gui.driver import LEFT, rgb
from tests.scenes import drawn, named

CORNERS = [[-2, -2], [2, -2], [-2, 2], [2, 2]]


@pytest.fixture
def square(drive):
    return drive(drawn("knn", CORNERS, [0, 0, 1, 1], k=1))


def test_a_click_adds_one_point_of_the_active_class_at_that_spot(square):
    square.keys("2")
    spot = square.data.position_of(np.array([0.7, -1.1])).toPoint()
    QTest.mouseClick(square.data, LEFT, pos=spot)
    square.settle()
    data = square.scene.data
    assert (len(data), data.labels[-1]) == (5, 1)
    assert data.x[-1] == pytest.approx([0.7, -1.1], abs=square.data.viewport.pixel[0])
    square.move([-2, 2])
    square.settle()
    assert (square.colour_at(data.x[-1]) == rgb("class1")).all()


def test_a_double_click_is_two_clicks(square):
    spot = square.data.mapTo(square.window, square.data.rect().center())
    QTest.mouseDClick(square.window.windowHandle(), LEFT, pos=spot)
    assert len(square.scene.data) == 6


def test_adding_a_point_leaves_the_view_where_it_is(square):
    box = square.data.box
    square.click([box.left + 0.01, box.top - 0.01])
    square.settle()
    assert square.data.box == box


def test_a_spray_is_one_undo_step_and_stops_with_the_button(drive):
    window = drive(named("overlap", optimizer="sgd", steps=10**8), playing=True)
    window.tool("spray")
    window.press([0, 0])
    window.until(lambda: len(window.scene.data) > 210)
    while len(window.scene.data) < 5200:
        window.data.tool._puff()  # the timer, hurried
    window.release([0, 0])
    count, step = len(window.scene.data), window.scene.step
    window.until(
        lambda: window.session.live_frame and window.frame.progress and window.step > step + 20
    )
    assert len(window.scene.data) == count
    window.keys("Ctrl+Z")
    assert len(window.scene.data) == 200


def test_dragging_moves_one_point_and_undoes_in_one_step(square):
    square.tool("move")
    square.drag([2, 2], [1, 0.5])
    assert square.scene.data.x == pytest.approx(np.array([*CORNERS[:3], [1, 0.5]]))
    square.keys("Ctrl+Z")
    assert square.scene.data.x.tolist() == CORNERS
    square.keys("Ctrl+Shift+Z")
    assert square.scene.data.x[3] == pytest.approx([1, 0.5])


def test_the_eraser_takes_what_it_passes_over_however_fast(square):
    square.keys("E")
    square.drag([-2.4, 2], [2.4, 2], moves=1)
    assert square.scene.data.x.tolist() == CORNERS[:2]
    assert square.session.undo_stack.count() == 1


def test_relabelling(square):
    square.tool("relabel")
    square.click([2, 2])
    assert square.scene.data.labels.tolist() == [0, 0, 1, 0]


def test_a_region_can_be_selected_moved_given_a_role_and_deleted(square):
    square.tool("select")
    square.drag([1, -2.3], [2.4, 2.3])
    assert square.session.selected.tolist() == [1, 3]
    square.drag([2, 2], [1, 2])
    assert square.scene.data.x[:, 0] == pytest.approx([-2, 1, -2, 1])
    square.window.commands.actions["validation"].trigger()
    assert square.scene.data.rows(Role.VALIDATION).tolist() == [1, 3]
    square.keys("Del")
    assert square.scene.data.x.tolist() == [[-2, -2], [-2, 2]]


def test_clear_removes_points_outside_the_view_and_says_what_to_do(square):
    square.wheel([0, 0], 12)
    assert not square.data.box.holds(square.scene.data.x).any()
    square.keys("Ctrl+Backspace")
    square.settle()
    assert len(square.scene.data) == 0
    assert "Click in the plot" in square.status
    square.click([0, 0])
    square.settle()
    assert "another" in square.status


def test_zoom_keeps_the_place_under_the_pointer_and_fit_goes_back(square):
    fitted, spot = square.data.box, square.data.position_of(np.array([1.0, 1.0]))
    square.wheel([1, 1], 3)
    assert square.data.box.width < fitted.width
    assert square.data.place_at(spot) == pytest.approx([1, 1])
    square.tool("pan")
    square.drag([1, 1], [0.5, 1], moves=1)
    assert square.data.place_at(spot) == pytest.approx([1.5, 1])
    square.keys("F")
    square.settle()
    assert square.data.box == fitted
    assert square.session.undo_stack.count() == 0


def test_ten_classes_and_no_more(square):
    for _ in range(9):
        square.keys("C")
    assert len(square.scene.data.class_names) == 10
    square.keys("3")
    assert square.session.active_class == 2
    square.keys("0")
    assert square.session.active_class == 9


def test_a_class_is_renamed_and_its_name_stays_text(square):
    chips = square.window.data_card.chips
    QTest.mouseDClick(chips.chips[0], LEFT, pos=QPoint(8, 8))
    dialog = chips.findChild(QInputDialog)
    dialog.setTextValue("<b>R&D</b>")
    dialog.accept()
    square.settle()
    assert square.scene.data.class_names == ("<b>R&D</b>", "B")
    assert "&lt;b&gt;R&amp;D" in chips.chips[0].toolTip()


def test_the_keyboard_alone_places_and_drags_a_point(square):
    pixel = square.data.viewport.pixel[0]
    QTest.keyClick(square.data, Qt.Key.Key_Right)
    QTest.keyClick(square.data, Qt.Key.Key_Return)
    assert square.scene.data.x[-1] == pytest.approx([14 * pixel, 0])
    square.keys("M")
    QTest.keyClick(square.data, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert square.scene.data.x[-1] == pytest.approx([14 * pixel, 14 * pixel])
    assert not square.data.is_held


def test_drawn_points_survive_a_round_of_tasks(square):
    for task in (Task.REGRESS, Task.PROJECT, Task.CLASSIFY):
        square.tap(square.window.tasks[task])
        square.session.set_playing(False)
        square.settle()
        assert square.scene.data.task is task
        assert square.data.plane.places(square.scene.data).tolist() == CORNERS
    assert square.scene.data.labels.tolist() == [0, 0, 1, 1]


def test_a_dataset_is_picked_from_thumbnails_and_undo_brings_the_drawing_back(square):
    square.tap(square.window.recipe.dataset)
    picker = square.window.findChild(DatasetPicker)
    square.tap(picker.buttons["circles"])
    square.slide(picker.controls[0].slider, 0.5, 0.3)
    assert (square.scene.data.name, len(square.scene.data)) == ("Circles", 51)
    picker.close()
    square.session.undo_stack.setIndex(0)
    assert square.scene.data.x.tolist() == CORNERS
