"""The set-up script's decisions. Its commands are recorded instead of run."""

import configparser
import importlib.util
import io
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
linux = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's packages and menus")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """packaging/run.py, in a checkout of its own on a system that lacks nothing."""
    (tmp_path / "packaging").mkdir()
    for name in "pyproject.toml", "packaging/run.py", "packaging/constraints.txt":
        shutil.copy(ROOT / name, tmp_path / name)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.chdir(tmp_path)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "packaging" / "run.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.commands, script.failing = [], None

    def record(command, **_):
        script.commands.append(" ".join(map(str, command)))
        return SimpleNamespace(returncode=int(script.failing in command))

    script.subprocess = SimpleNamespace(run=record)
    script.become = lambda *words: setattr(script, "became", words)
    script.find_spec = lambda name: object()
    monkeypatch.setattr(script.display, "missing_libraries", lambda platforms: {})
    return script


@pytest.fixture
def debian(run, monkeypatch):
    """Makes that system a Debian without libEGL, used by someone who types `answer`."""

    def use(user_id, answer=None, programs=("apt-get", "sudo")):
        keyboard = io.StringIO(answer or "y\n")
        keyboard.isatty = lambda: answer is not None
        monkeypatch.setattr(sys, "stdin", keyboard)
        monkeypatch.setattr(os, "geteuid", lambda: user_id)
        monkeypatch.setattr(run.display, "missing_libraries", lambda _: {"libEGL.so.1": "libegl1"})
        run.shutil = SimpleNamespace(which=lambda name: name in programs)

    return use


def ran(run, text):
    return [command for command in run.commands if text in command]


def test_arguments_reach_the_app_and_the_tests(run, capsys):
    run.main(["fit", "my data.csv"])
    assert run.became == ("explorer", "fit", "my data.csv")
    run.main(["test", "-k", "knn"])
    assert run.became == ("pytest", "--numprocesses=auto", "-k", "knn")
    assert [command.split()[-1] for command in ran(run, "--constraint")] == [".[sklearn]", ".[dev]"]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "change",
    [
        lambda run: run.CONSTRAINTS.write_text("numpy==2.0"),
        lambda run: (run.ROOT / "pyproject.toml").write_text(""),
        lambda run: run.PYTHON.unlink(),
    ],
    ids=["pins", "project", "interpreter gone"],
)
def test_it_installs_again_only_after_a_change(run, change):
    run.main([])
    run.commands.clear()
    run.main([])
    assert run.commands == []
    change(run)
    run.main([])
    assert len(ran(run, "pip install")) == 1
    assert run.PYTHON.exists()


def test_a_failed_install_is_tried_again(run):
    run.failing = "install"
    with pytest.raises(SystemExit, match="This failed"):
        run.main([])
    run.failing = None
    run.main([])
    assert len(ran(run, "pip install")) == 2


@linux
@pytest.mark.parametrize(("user_id", "answer", "start"), [(0, None, "env"), (1000, "y\n", "sudo")])
def test_root_or_a_yes_installs_the_libraries(run, debian, user_id, answer, start):
    debian(user_id, answer)
    run.main([])
    (command,) = ran(run, "libegl1")
    assert command.startswith(start)


@linux
@pytest.mark.parametrize(
    "who",
    [(1000, "n\n"), (1000, "\n"), (1000, None), (1000, "y\n", ["apt-get"]), (0, None, ["sudo"])],
    ids=["no", "enter", "no terminal", "no sudo", "not Debian"],
)
def test_otherwise_they_are_only_named(run, debian, capsys, who):
    debian(*who)
    run.main(["list"])
    assert not ran(run, "apt-get")
    assert "libEGL.so.1" in capsys.readouterr().err
    assert run.became == ("explorer", "list")


@linux
def test_a_python_without_venv_gets_it_or_is_told(run, debian):
    package = f"python3.{sys.version_info.minor}-venv"
    run.find_spec = lambda name: None
    debian(1000, "n\n")
    with pytest.raises(SystemExit, match=package):
        run.main([])
    assert not run.VENV.exists()
    debian(0)
    run.main([])
    assert ran(run, package)


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "packaging" / "constraints.txt").read_text().splitlines()
    found = [re.fullmatch(r"([\w-]+)==([\w.]+)( ;.*)?", line) for line in lines]
    assert all(found), "a line is not a plain pin"
    pins = {match[1]: match[2] for match in found}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for group in project["dependencies"], *project["optional-dependencies"].values():
        for wanted in map(Requirement, group):
            assert pins[canonicalize_name(wanted.name)] in wanted.specifier


@linux
def test_the_menu_entry_points_at_the_app_wherever_it_lies(tmp_path):
    folder = tmp_path / "100% $mine"
    shutil.copytree(ROOT / "assets" / "icons", folder / "_internal/explorer/assets/icons")
    for name in "add-to-menu.sh", "ml-explorer.desktop":
        shutil.copy(ROOT / "packaging" / name, folder)
    home = tmp_path / "share"
    environment = os.environ | {"XDG_DATA_HOME": str(home)}
    subprocess.run(["sh", folder / "add-to-menu.sh"], env=environment, check=True)

    menu = configparser.ConfigParser(interpolation=None)
    menu.read(home / "applications" / "ml-explorer.desktop")
    entry = menu["Desktop Entry"]
    assert entry["Exec"] == rf'"{tmp_path}/100%% \\$mine/ml-explorer" %f'
    assert (home / "icons/hicolor/scalable/apps" / f"{entry['Icon']}.svg").is_file()
