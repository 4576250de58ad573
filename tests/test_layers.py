"""The contracts in pyproject.toml can fail: each is broken here, on a copy of the package."""

import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("layer", "imported", "contract"),
    [
        ("data", "explorer.learn", "Each layer imports only from the layers below it"),
        ("engine", "PySide6", "Only the window uses Qt"),
    ],
)
def test_a_forbidden_import_breaks_its_contract(tmp_path, layer, imported, contract):
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "explorer", tmp_path / "explorer", ignore=ignore)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "explorer" / layer / "stray.py").write_text(f"import {imported}\n")

    command = [Path(sysconfig.get_path("scripts"), "lint-imports"), "--no-cache"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 1
    assert f"{contract} BROKEN" in done.stdout
    assert f"explorer.{layer}.stray -> {imported}" in done.stdout
