"""Uses ML Explorer as this interpreter has it installed: the window, a lesson and a dataset."""

import math
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

import explorer
from explorer.cli import main
from explorer.gui import app
from explorer.scene.lessons import lesson_names


def look(window):
    """Stands in for the user, who waits for a frame, sees it painted, and leaves."""
    frames = []
    window.player.shown.connect(frames.append)
    window.player.set_speed(math.inf)
    window.player.refresh()
    while not frames:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    while not window.idle:
        QApplication.processEvents()
    image = window.grab().toImage()
    middle = image.height() // 2
    assert len({image.pixel(x, middle) for x in range(image.width())}) > 10, "the window is blank"


assert Path(explorer.__file__).resolve().is_relative_to(Path(sys.prefix).resolve()), "not installed"
assert lesson_names(), "no lesson was installed"
app.run = look
faults = []
sys.excepthook = lambda *fault: (faults.append(fault), sys.__excepthook__(*fault))  # from slots

with tempfile.TemporaryDirectory() as home:
    os.environ.update(QT_QPA_PLATFORM="offscreen", ML_EXPLORER_HOME=home)
    picture = Path(home, "iris.png")
    for words in [], [lesson_names()[0]], ["iris"], ["render", "iris", "-o", str(picture)]:
        print("ml-explorer", *words, flush=True)
        assert main(words) == 0 and not faults
    assert picture.read_bytes().startswith(b"\x89PNG")
print("The installed app works.")
