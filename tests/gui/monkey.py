"""A seeded monkey that works the real window, and checks it whenever it lets it rest.

python -m tests.gui.monkey SEED ACTIONS
"""

import faulthandler
import os
import random
import resource
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QFileDialog

from explorer.engine.pictures.regions import Regions
from explorer.engine.pictures.weight_plane import PathAim
from explorer.engine.worked.typeset import Typeset
from explorer.gui import app
from explorer.gui.setting_controls import ChoiceControl, NumberControl, SwitchControl
from explorer.gui.slider import Slider
from explorer.gui.theme import THEME
from explorer.scene.sources import opening_scene
from tests.frames import finished_frame, same
from tests.gui.driver import LEFT, Driver, pixels_of

TYPED = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "15",
    "40",
    "-1",
    "1e-9",
    "0.3",
    "1e9",
    "nan",
    "auto",
    "x",
    "4,2",
    "",
]
KEYS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Return]
# A check waits for the whole run and then repeats it, so it first cuts the work down to this.
MOST_POINTS, MOST_STEPS = 2000, 60


class Monkey:
    def __init__(self, driver, seed, folder):
        self.driver, self.window, self.session = driver, driver.window, driver.session
        self.random, self.folder, self.log = random.Random(seed), Path(folder), []
        self.tally = Counter()
        (self.folder / "table.csv").write_text(
            "a;b;c;kind\n1,5;2;3;x\n2;NA;1;y\n3;1;0;y\n0;0;2;x\n"
        )
        self.habits = {
            self.stroke: 16,
            self.hover: 5,
            self.wheel: 3,
            self.press_button: 22,
            self.trigger_action: 22,
            self.pick_option: 12,
            self.slide: 12,
            self.type_value: 4,
            self.press_key: 3,
            self.resize: 0.5,
        }

    def act(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        habit = self.random.choices(list(self.habits), list(self.habits.values()))[0]
        if top:
            self.tally[type(top).__name__] += 1
            self.answer(top)
        else:
            self.log.append(habit.__name__)
            habit()
        # Sometimes the next action comes before the engine's answer, and sometimes after it.
        frame = self.session.frame
        QApplication.processEvents()
        if self.random.random() < 0.5:
            self.driver.until(lambda: self.session.frame is not frame or self._is_answered())
        assert not self.driver.faults, self.driver.faults[0]

    def _is_answered(self):
        return not (self.window.player._in_flight or self.window.player._outdated)

    def some(self, kind, parent=None):
        parent = parent or self.window
        found = [w for w in parent.findChildren(kind) if w.isVisible() and w.isEnabled()]
        widget = self.random.choice(found) if found else None
        self.log.append(f"  {widget and (widget.accessibleName() or type(widget).__name__)}")
        return widget

    def place(self, view):
        if (
            view is self.driver.data
            and len(self.session.scene.data)
            and view.plane
            and self.random.random() < 0.4
        ):
            xy = self.random.choice(view.plane.places(self.session.scene.data))
            if view.box.holds(xy):
                return xy
        grips = [d.grips for d in view.drawings.values() if d.grips is not None and len(d.grips)]
        if grips and self.random.random() < 0.3 and view.box.holds(grips[0][0]):
            return grips[0][0]
        return np.array([self.random.uniform(*view.box[:2]), self.random.uniform(*view.box[2:])])

    def view(self):
        return self.random.choice([*self.window.views, self.window.views[0]])

    def stroke(self):
        view = self.view()
        button = self.random.choice(
            [LEFT] * 8 + [Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton]
        )
        self.log.append(f"  {view.key} {self.driver.data.tool.key} {button}")
        xy = self.place(view)
        self.driver.press(xy, view, button)
        for _ in range(self.random.choice([0, 0, 1, 3])):
            self.driver.move(xy := self.place(view), view, button)
            if self.random.random() < 0.1:
                self.trigger_action()  # a shortcut, in mid-drag
            QApplication.processEvents()
        self.driver.release(xy, view, button)

    def hover(self):
        view = self.view()
        self.driver.move(self.place(view), view)

    def wheel(self):
        view = self.view()
        self.driver.wheel(self.place(view), self.random.choice([-40, -3, -1, 1, 3, 40]), view)

    def press_button(self, parent=None):
        button = self.some(QAbstractButton, parent)
        if button and not (hasattr(button, "menu") and button.menu()):  # a menu would block
            self.driver.tap(button)

    def trigger_action(self):
        key, action = self.random.choice(list(self.window.commands.actions.items()))
        key, action = (
            ("undo", self.window.commands.actions["undo"])
            if self.random.random() < 0.1
            else (key, action)
        )
        self.log.append(f"  {key}")
        rare = key.startswith("look-") or key in ("present", "clear", "new")
        if key != "quit" and not (rare and self.random.random() < 0.8):
            action.trigger()

    def pick_option(self, parent=None):
        if (picker := self.some(QComboBox, parent)) and picker.count():
            index = self.random.randrange(picker.count())
            self.log.append(f"  {picker.itemText(index)}")
            picker.setCurrentIndex(index)
            picker.activated.emit(index)

    def slide(self, parent=None):
        if slider := self.some(Slider, parent):
            most = 0.6 if slider.accessibleName() == "Points N" else 1.1
            self.driver.slide(slider, *(self.random.uniform(-0.1, most) for _ in range(2)))

    def type_value(self):
        controls = [c for c in self.window.recipe._order if hasattr(c, "field") and c.isVisible()]
        if controls:
            key, text = self.random.choice(controls).setting.key, self.random.choice(TYPED)
            self.log.append(f"  {key}={text}")
            self.driver.set(key, text)

    def press_key(self):
        modifier = self.random.choice(
            [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier]
        )
        QTest.keyClick(
            self.some(Slider)
            if self.random.random() < 0.3 and self.some(Slider)
            else self.driver.data,
            self.random.choice(KEYS),
            modifier,
        )

    def resize(self):
        self.window.resize(self.random.randint(1000, 1700), self.random.randint(600, 1000))

    def answer(self, top):
        self.log.append(f"answer {type(top).__name__} {top.windowTitle()}")
        if isinstance(top, QFileDialog):
            self.choose_file(top)
        elif self.random.random() < 0.25:
            top.close()
        else:
            self.random.choice([self.press_button] * 4 + [self.pick_option, self.slide])(top)

    def choose_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            path = (
                self.folder
                / f"{self.random.randrange(3)}{''.join(Path(dialog.selectedFiles()[0]).suffixes)}"
            )
        else:
            path = self.random.choice([self.folder / "missing.csv", *sorted(self.folder.iterdir())])
        self.log.append(f"  {path.name}")
        dialog.selectFile(str(path))
        dialog.fileSelected.emit(str(path))
        dialog.reject()

    def rest(self):
        """Lets the window go idle, then checks it against a fresh computation."""
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.reject() if isinstance(top, QDialog) else top.close()
            QApplication.processEvents()
        # The app's own event loop would do this; processEvents does not.
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.session.set_playing(False)
        self._cut_down()
        self.driver.settle()
        self.tally.update([self.session.scene.model, *(view.key for view in self.window.views)])
        self.check_views()
        self.check_controls()

    def _cut_down(self):
        scene = self.session.scene
        if (scene.pins and self.random.random() < 0.7) or (
            any(p.chosen.get("steps", 1e4) > MOST_STEPS for p in scene.pins) and scene.step is None
        ):
            self.window.commands.actions["unpin"].trigger()
        if (
            "steps" in scene.settings.declared
            and scene.settings[scene.setting("steps")] > MOST_STEPS
        ):
            steps = MOST_STEPS + (scene.resume.step if scene.resume else 0)
            self.session.edit("cut", lambda s: s.with_setting("steps", min(steps, 10**9)))
        if (self.session.scene.step or 0) > 10_000:
            self.session.go_to(10_000)

    def check_views(self):
        scene, frame = self.session.scene, self.session.frame
        assert frame.scene.content_key() == scene.content_key() and frame.scene.view == scene.view
        assert not frame.pending
        fresh = finished_frame(scene, self.window._wanted())
        assert (fresh.problem, fresh.progress.step) == (frame.problem, frame.progress.step)
        assert fresh.values.keys() | {Typeset} == frame.values.keys() | {Typeset}
        for kind, value in fresh.values.items():
            # An aim, and how fine a slow model's map gets, depend on how much work has been done.
            if not (issubclass(kind, PathAim) or (kind is Regions and scene.kind.slow)):
                assert same(value, frame.values[kind]), kind.__name__
        for view in self.window.views:
            assert view.frame is frame
            assert [layer.shapes for layer in view._layers if layer.still] == [
                layer.shapes for layer in view.layers() if layer.still
            ]
            assert pixels_of(view).size

    def check_controls(self):
        scene, recipe = self.session.scene, self.window.recipe
        assert recipe.models.currentData() == scene.model
        assert [task for task, tab in self.window.tasks.items() if tab.isChecked()] == [
            scene.data.task
        ]
        shown = [control for control in recipe._order if hasattr(control, "setting")]
        assert {c.setting for c in shown} <= set(scene.settings.applicable())
        for control in shown:
            setting, value = control.setting, scene.settings[control.setting]
            if isinstance(control, SwitchControl):
                assert control.box.isChecked() == value
            elif isinstance(control, ChoiceControl):
                assert control.picker.currentData() == setting.text(value)
            elif isinstance(control, NumberControl) and value is None:
                assert control.word.isChecked()
            else:
                assert control.field.text() == setting.text(value)

    def run(self, actions):
        try:
            for _ in range(actions):
                self.act()
                if self.random.random() < 0.02:
                    self.rest()
            self.rest()
        except BaseException:
            scene, frame = self.session.scene, self.session.frame
            print(*self.log[-25:], sep="\n", file=sys.stderr)
            print(
                scene.data.name,
                scene.data.class_counts,
                scene.model,
                scene.chosen,
                scene.pins,
                scene.step,
                scene.view,
                file=sys.stderr,
            )
            print(
                frame.progress,
                frame.pending,
                frame.problem,
                frame.arrived,
                frame.busy,
                file=sys.stderr,
            )
            faulthandler.dump_traceback(sys.__stderr__)
            raise
        finally:
            THEME.set_scheme(Qt.ColorScheme.Unknown)


def main(seed, actions):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        with app.opened(opening_scene(), True, QSize(1280, 720)) as window:
            driver = Driver(window)
            sys.excepthook = lambda _, error, __: driver.faults.append(
                "".join(traceback.format_exception(error))
            )
            qInstallMessageHandler(
                lambda _, __, text: "This plugin does not" in text or driver.faults.append(text)
            )
            window.files.start(None)
            monkey = Monkey(driver, seed, folder)
            for done in range(0, actions, 1000):
                monkey.run(min(1000, actions - done))
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
                print(
                    f"seed {seed}: {min(done + 1000, actions):,} actions, peak {peak} MB",
                    flush=True,
                )
            print(
                "dialogs answered, and models and views checked:",
                dict(monkey.tally),
                file=sys.stderr,
            )


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    finally:
        sys.excepthook = sys.__excepthook__
