"""Builds the wheel, installs it in a clean environment outside the checkout, and tries it there."""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from run import IN_VENV, ROOT, call, pip_install

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    venv.create(folder / "env", with_pip=True)
    python = folder / "env" / IN_VENV
    call(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ".")
    pip_install(python, "--quiet", "--no-compile", *folder.glob("*.whl"))
    trial = [python, "-I", ROOT / "packaging" / "try_installed.py"]
    sys.exit(subprocess.run(trial, cwd=folder, timeout=300).returncode)
