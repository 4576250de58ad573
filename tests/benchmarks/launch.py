"""Start-up time and peak memory, each in a process of its own."""

import subprocess
import sys
from time import perf_counter

import numpy as np

# Each program prints its peak memory and leaves, `WAIT` seconds after it has first painted.
LEAVE = """
import os, resource
from PySide6.QtCore import QTimer
def leave():
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, flush=True)
    os._exit(0)
def on_paint(kind, painted):
    usual = kind.paintEvent
    def paint(self, event):
        usual(self, event)
        if painted():
            QTimer.singleShot(WAIT * 1000, leave)
    kind.paintEvent = paint
"""
BARE = """
import pyqtgraph as pg
on_paint(pg.GraphicsView, lambda: True)
window = pg.plot([0, 1])
window.resize(1400, 860)
pg.exec()
"""
OURS = """
import pyqtgraph as pg
from explorer.cli import main
on_paint(pg.GraphicsView, lambda: True)
main(ARGUMENTS)
"""


def launch(program, arguments=(), wait=0):
    code = f"WAIT, ARGUMENTS = {wait}, {list(arguments)}\n{LEAVE}\n{program}"
    began = perf_counter()
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    return perf_counter() - began, int(done.stdout)


def measure():
    bare, ours = np.median([[launch(BARE)[0], launch(OURS)[0]] for _ in range(7)], axis=0)
    yield "Launch to first paint", f"{ours:.2f} s, {ours / bare:.2f}× a bare pyqtgraph window"
    for size in (200, 100_000):
        settings = ["--set", f"size={size}", "--set", "optimizer=sgd", "--set", "steps=100000000"]
        _, peak = launch(OURS, ["overlap", *settings, "--play", "--speed", "max"], wait=8)
        yield f"Peak memory, {size:,} points, SGD flat out", f"{peak} MB"
