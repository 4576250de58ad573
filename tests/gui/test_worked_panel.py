"""The worked step in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtSvg import QSvgGenerator

from explorer.gui.theme import THEME
from tests.gui.driver import pixels_of, rgb
from tests.scenes import drawn, named


def at(step, *source, **settings):
    return replace(named(*source, **settings), step=step)


def formula_ink(panel):
    """For each row, how many pixels of its formula are painted in the theme's ink."""
    inked = np.abs(pixels_of(panel) - rgb("ink")).max(axis=2) < 70
    return [inked[r.top() : r.bottom(), r.left() : r.right()].sum() for r in panel.formula_rects]


def test_it_follows_the_timeline_at_one_height(drive):
    d = drive(at(0, "blobs", "linear-classifier"), size=(1280, 720))
    panel = d.window.worked
    heights = {panel.height()}
    assert panel.text().startswith("The start")
    for step in (1, 2, 900):
        d.window.player.seek(step)
        d.settle()
        assert panel.text().startswith(f"Step {step}, worked out")
        heights.add(panel.height())
    d.set("l2", 0.1)
    d.settle()
    assert "𝐰 ← (1 − αλ) 𝐰 − α 𝐠:  w = (" in panel.accessibleDescription()
    assert heights == {panel.height()} and panel.height() <= 115


def test_formulas_are_painted_in_either_theme_and_as_vectors(drive):
    d = drive(at(3, "blobs", "linear-classifier"))
    panel = d.window.worked
    try:
        for scheme in (Qt.ColorScheme.Light, Qt.ColorScheme.Dark):
            THEME.set_scheme(scheme)
            assert min(formula_ink(panel)) > 10
    finally:
        THEME.set_scheme(Qt.ColorScheme.Unknown)
    page, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(page)
    panel.render(generator)
    svg = bytes(page.data()).decode()
    assert "<image" not in svg and svg.count("<path") > 30 and "Step 3" in svg


@pytest.mark.parametrize(
    "scene",
    [
        at(4, "blobs", "linear-classifier", optimizer="adam", l1=0.01, l2=0.1),
        at(2, "iris", "softmax", optimizer="newton"),
        at(4, "auto-mpg", "network-regression", optimizer="momentum"),
        at(None, "penguins", "knn", k=40),
        at(1, "wine", "kmeans"),
    ],
    ids=lambda scene: scene.model,
)
def test_nothing_overlaps_on_a_narrow_card(drive, scene):
    d = drive(scene)
    panel = d.window.worked
    for width in (590, 430):
        panel.setFixedWidth(width)
        d.settle()
        for formula, runs in zip(panel.formula_rects, panel.lines[1:], strict=True):
            edge = formula.right()
            for run in runs:
                assert run.left >= edge - 0.01
                edge = run.left + QFontMetricsF(run.font).horizontalAdvance(run.text)
            assert edge < width


@pytest.mark.parametrize("optimizer", ["sgd", "newton", "adam"])
def test_repainting_only_the_numbers_leaves_no_trace(drive, optimizer):
    d = drive(at(1, "overlap", "linear-classifier", optimizer=optimizer, l2=0.1))
    panel = d.window.worked

    def on_screen():
        d.settle()
        return d.window.screen().grabWindow(d.window.winId()).toImage()

    for step in (2, 3):
        d.window.player.seek(step)
        patched = on_screen()
    panel.update()
    assert not patched.isNull() and patched == on_screen()


def test_it_catches_up_when_it_is_shown_again(drive):
    d = drive(at(1, "blobs", "linear-classifier"))
    d.keys("W")
    d.window.player.seek(5)
    d.settle()
    d.keys("W")
    d.settle()
    assert d.window.worked.text().startswith("Step 5, worked out")


def test_the_vote_follows_the_pointer(drive):
    d = drive(drawn("knn", [[-1, 0], [1, 0]], [0, 1], k=1))
    for x, winner in ((-0.5, "A"), (0.5, "B")):
        d.move((x, 0))
        d.settle()
        assert d.window.worked.text().endswith(f"y = {winner}")


def test_without_a_result_it_says_so(drive):
    panel = drive(drawn("perceptron", [[0, 0]], [0])).window.worked
    assert panel.text().startswith("Nothing to work out") and not panel.sheet.rows


def test_a_model_without_a_working_gives_the_room_back(drive):
    d = drive(named("blobs", "knn"))
    d.choose_model("tree")
    d.settle()
    assert d.window.worked.height() < 35 and "not worked out" in d.window.worked.text()
