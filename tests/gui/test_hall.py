"""Presenting, dark mode, scale factors, greyscale and the keyboard."""

import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QLabel, QLineEdit, QWidget

from explorer.gui.slider import Slider
from explorer.gui.theme import THEME
from tests.gui.driver import LEFT, pixels_of, rgb
from tests.scenes import drawn, named

CONTROLS = (QAbstractButton, QComboBox, QLineEdit, Slider)


def controls_of(window):
    return [w for w in window.findChildren(QWidget) if isinstance(w, CONTROLS) and w.isVisible()]


def test_presenting_is_large_and_bare_and_a_clicker_steps(drive):
    window = drive(named("blobs", steps=9))
    window.keys("R")
    window.keys("F5")
    window.settle()
    assert window.window.isFullScreen() and THEME.scale > 1
    assert not window.window.recipe.isVisible()
    window.window.commands.actions["next"].trigger()
    window.settle()
    assert window.step == 1
    window.window.commands.actions["escape"].trigger()
    assert THEME.scale == 1 and window.window.recipe.isVisible()


@pytest.mark.parametrize("index", range(3))
def test_any_view_can_fill_the_window(drive, index):
    window = drive(named("blobs", steps=9))
    card = window.window.cards[index]
    window.tap(card.maximize)
    window.settle()
    assert window.window.views == [card.view] and card.view.width() > 1000
    assert card.view.drawings
    window.keys("Esc")
    window.settle()
    assert len(window.window.views) == 3


def test_dark_mode_repaints_everything(drive):
    window = drive(named("blobs", steps=9))
    try:
        THEME.set_scheme(Qt.ColorScheme.Dark)
        window.settle()
        assert np.mean(pixels_of(window.window).min(axis=2) > 200) < 0.03
        assert (window.colour_at(window.scene.data.x[0]) == rgb("class0")).all()
    finally:
        THEME.set_scheme(Qt.ColorScheme.Unknown)


def test_ten_classes_differ_by_shape_alone(drive):
    places = [[n % 5, n // 5] for n in range(10)]
    window = drive(drawn("linear-classifier", places, np.arange(10)))  # no result, so no tint
    painted, masks = pixels_of(window.data), []
    for label, place in enumerate(places):
        centre = window.data.position_of(np.array(place)).toPoint()
        patch = painted[centre.y() - 10 : centre.y() + 10, centre.x() - 10 : centre.x() + 10]
        masks.append((rgb("card") - patch).sum(axis=2) / (rgb("card") - rgb(f"class{label}")).sum())
    assert min(np.abs(a - b).sum() for a, b in combinations(masks, 2)) > 10


def test_every_control_has_a_name_and_tab_reaches_it(drive):
    window = drive(named("blobs", optimizer="sgd", steps=9))
    reached = set()
    for _ in range(120):
        QTest.keyClick(window.window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.window.focusWidget())
    for control in controls_of(window.window):
        assert control.accessibleName() or control.text()
        assert control in reached or not control.isEnabled()


def test_no_two_actions_share_a_shortcut_and_the_sheet_lists_them(drive):
    window = drive(named("blobs", steps=9))
    keys = [
        key.toString() for a in window.window.commands.actions.values() for key in a.shortcuts()
    ]
    assert len(keys) == len(set(keys))
    window.keys("F1")
    sheet = window.window.findChild(QDialog)
    assert {"Play or pause", "Space", "Shift+Arrows"} <= {
        w.text() for w in sheet.findChildren(QLabel)
    }
    sheet.close()


@pytest.mark.parametrize("source, model", [("blobs", None), ("sine", None), ("digits", "pca")])
def test_nothing_is_squeezed_at_1280_by_720(drive, source, model):
    window = drive(named(source, model, split="60/20/20"), size=(1280, 720))
    assert window.window.size().toTuple() == (1280, 720)
    for control in controls_of(window.window):
        if isinstance(control, QAbstractButton) and control.text():
            assert control.width() >= control.sizeHint().width(), control.text()


def test_a_click_lands_on_its_coordinates(drive):
    window = drive(drawn("knn", [[-2, -2], [2, 2]], [0, 1], k=1), size=(1000, 600))
    assert window.data.devicePixelRatioF() == float(os.environ.get("QT_SCALE_FACTOR", 1))
    spot = window.data.mapTo(
        window.window, window.data.position_of(np.array([1.5, -1.0])).toPoint()
    )
    QTest.mouseClick(window.window.windowHandle(), LEFT, pos=spot)
    window.move([2, 2])
    window.settle()
    assert window.scene.data.x[-1] == pytest.approx([1.5, -1], abs=window.data.viewport.pixel[0])
    ratio = window.data.devicePixelRatioF()
    centre = np.array(spot.toTuple()[::-1]) * ratio
    solid = np.argwhere((pixels_of(window.window) == rgb("class0")).all(axis=2)) + 0.5
    assert solid[np.abs(solid - centre).max(axis=1) < 8 * ratio].mean(axis=0) == pytest.approx(
        centre, abs=1
    )
    assert window.shapes("regions")[0].codes.shape[1] == round(window.data.area.width() * ratio)


@pytest.mark.parametrize("factor", ["1.25", "1.5", "2"])
def test_clicks_land_at_other_scale_factors(factor):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        f"{__file__}::test_a_click_lands_on_its_coordinates",
    ]
    done = subprocess.run(
        command, env=os.environ | {"QT_SCALE_FACTOR": factor}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_the_keyboard_drags_the_weights_too(drive):
    window = drive(named("line"))
    window.upper.setFocus(Qt.FocusReason.TabFocusReason)
    goal = window.upper.box.centre + window.upper.viewport.pixel * [14, 0]
    QTest.keyClick(window.upper, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert window.scene.start == pytest.approx(goal[::-1])


def test_space_still_plays_after_the_focused_view_is_hidden(drive):
    window = drive(named("blobs", steps=9))
    window.tap(window.window.upper_card.maximize)
    window.settle()
    assert not isinstance(window.window.focusWidget(), QAbstractButton)
