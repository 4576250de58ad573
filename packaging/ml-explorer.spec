# PyInstaller's recipe for the standalone app. `python3 packaging/run.py app` runs it.

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(SPECPATH)
ROOT = HERE.parent

# PyInstaller makes Windows's and macOS's icon formats from a PNG.
icon = str(Path(workpath, "app.png"))
drawing = QImageReader(str(ROOT / "assets" / "icons" / "app.svg"))
drawing.setScaledSize(QSize(1024, 1024))
assert drawing.read().save(icon), drawing.errorString()

analysis = Analysis(
    [str(ROOT / "explorer" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "assets"), "explorer/assets"),
        *collect_data_files("ziamath"),
        *collect_data_files("ziafont"),
        *collect_data_files("latex2mathml"),
    ],
    # These are imported by name, which PyInstaller cannot follow.
    hiddenimports=[
        "ziamath.fonts",
        "ziafont.fonts",
        *collect_submodules("sklearn", filter=lambda name: "test" not in name),
    ],
    # Libraries mention these, and the tests' tools share the environment. The app uses none.
    excludes=["hypothesis", "mypy", "pygments", "pytest", "rich", "setuptools", "tkinter"],
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="ml-explorer",
    icon=None if sys.platform == "linux" else icon,
    # On Windows `fit` needs a console to print to, and one opened by a double click is hidden.
    console=sys.platform != "darwin",
    hide_console="hide-early" if sys.platform == "win32" else None,
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="ml-explorer")

if sys.platform == "darwin":
    BUNDLE(folder, name="ML Explorer.app", icon=icon, version=version("ml-explorer"))
elif sys.platform == "linux":
    for name in "ml-explorer.desktop", "add-to-menu.sh":
        shutil.copy(HERE / name, folder.name)
