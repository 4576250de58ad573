"""What is kept between runs, and where."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MOST_RECENT = 10


def home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("ML_EXPLORER_HOME") or usual).absolute()


def preferences() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """The newest first."""
    names = preferences().value("recent", [], list)
    assert isinstance(names, list)
    return [Path(name) for name in names if isinstance(name, str) and name]


def note_recent(path: Path) -> None:
    paths = [path, *(other for other in recent_files() if other != path)]
    preferences().setValue("recent", [str(each) for each in paths[:MOST_RECENT]])


def forget_recent() -> None:
    preferences().remove("recent")


def usual_folder() -> Path:
    """Where the file dialogs begin."""
    return next((path.parent for path in recent_files()), Path())
