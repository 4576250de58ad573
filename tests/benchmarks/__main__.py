"""Prints the tables of docs/performance.md. Give names to run only some."""

import os
import sys
import tempfile
from importlib import import_module

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the app does
PARTS = ("launch", "training", "neighbour_map", "fitting", "gestures", "files")

with tempfile.TemporaryDirectory() as home:
    os.environ["ML_EXPLORER_HOME"] = home
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}\n")
        for cells in import_module(f"tests.benchmarks.{part}").measure():
            print("|", " | ".join(cells), "|", flush=True)
