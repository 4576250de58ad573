"""Opening, saving and each export, in milliseconds. `render` includes starting the program."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from explorer.data.tables.read import read_table
from explorer.data.tables.write import points_csv
from explorer.engine.history_csv import history_csv
from explorer.engine.result import run_to
from explorer.engine.script import script
from explorer.scene.file import load_scene, save_scene
from tests.scenes import named

SIZES = (20, 2000, 100_000)


def timed(call):
    began = perf_counter()
    outcome = call()
    return (
        "refused"
        if getattr(outcome, "returncode", 0)
        else f"{1000 * (perf_counter() - began):,.0f}"
    )


def jobs(size, folder):
    scene = named("circles", size=size, degree=2, steps=100)
    table, saved, end = folder / "points.csv", folder / "scene.mlx.json", run_to(scene)

    def render(suffix):
        words = [
            "-m",
            "explorer",
            "render",
            saved,
            "--view",
            "data",
            "-o",
            folder / f"out.{suffix}",
        ]
        return lambda: subprocess.run([sys.executable, *words], capture_output=True)

    return {
        "Points as CSV": lambda: table.write_text(points_csv(scene.data), "utf-8"),
        "Open that table": lambda: read_table(table),
        "Save a scene": lambda: save_scene(scene, saved),
        "Open that scene": lambda: load_scene(saved),
        "History as CSV": lambda: history_csv(end),
        "Copy as Python": lambda: script(end),
        **{f"`render` to {suffix.upper()}": render(suffix) for suffix in ("png", "svg", "gif")},
    }


def measure():
    with tempfile.TemporaryDirectory() as folder:
        times = [
            {name: timed(job) for name, job in jobs(size, Path(folder)).items()} for size in SIZES
        ]
    for name in times[0]:
        yield name, *(each[name] for each in times)
