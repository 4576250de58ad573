import contextlib
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

import pytest

from explorer import display
from explorer.data.errors import InputError
from explorer.display import require_qt

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack these")
ABSENT = {"libabsent-from-here.so.0": "libabsent0"}
DESKTOP = "QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE"


@pytest.fixture(autouse=True)
def no_desktop(qapp, monkeypatch):
    for name in DESKTOP:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def all_installed(monkeypatch):
    """The tests' own set-up installs only what Qt needs off screen."""
    monkeypatch.setattr(display, "PLATFORM_LIBRARIES", {})


@pytest.fixture
def x_port(all_installed, monkeypatch):
    """DISPLAY names a port of our own, where nothing listens yet."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DISPLAY", f"127.0.0.1:{port.getsockname()[1] - 6000}")
        yield port
    display._require_x_server.cache_clear()


@pytest.fixture
def wayland_socket(all_installed, monkeypatch):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(f"{folder}/wayland-7")
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
        yield compositor


@contextlib.contextmanager
def x_server(port, reply):
    """Answers the first client's greeting, and gives a list that holds its connection."""
    clients = []

    def answer():
        clients.append(port.accept()[0])
        clients[0].recv(4096)
        clients[0].sendall(reply)

    port.listen()
    Thread(target=answer, daemon=True).start()
    yield clients
    clients[0].close()


WELCOME = struct.pack("=BxHHH", 1, 11, 0, 8) + struct.pack("=III20x", 0, 1 << 21, (1 << 21) - 1)
REFUSAL = struct.pack("=BBHHH", 0, 4, 11, 0, 1) + b"no!\n"


@linux
def test_with_no_display_the_command_says_what_to_do():
    done = subprocess.run([sys.executable, "-m", "explorer"], capture_output=True, text=True)
    assert done.returncode == 2
    assert re.fullmatch(r"ml-explorer: There is no display.*ssh -X.*render.*\n", done.stderr)


@linux
def test_drawing_off_screen_needs_neither_a_display_nor_its_libraries(monkeypatch):
    monkeypatch.setitem(display.PLATFORM_LIBRARIES, "xcb", ABSENT)
    require_qt(on_screen=False)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    require_qt(on_screen=True)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with pytest.raises(InputError, match=r"libabsent-from-here\.so\.0.*install libabsent0`"):
        require_qt(on_screen=True)


@linux
def test_a_missing_core_library_stops_even_drawing(monkeypatch):
    monkeypatch.setattr(display, "CORE_LIBRARIES", display.CORE_LIBRARIES | ABSENT)
    with pytest.raises(InputError, match="install libabsent0`"):
        require_qt(on_screen=False)


@linux
def test_a_dead_x_display_is_named(x_port):
    with pytest.raises(InputError, match=os.environ["DISPLAY"]):
        require_qt(on_screen=True)


@linux
def test_an_x_display_that_turns_us_away_is_named(x_port):
    with x_server(x_port, REFUSAL), pytest.raises(InputError, match="No X display accepts"):
        require_qt(on_screen=True)


@linux
def test_a_live_x_display_serves_where_wayland_is_dead_and_is_not_hung_up_on(
    x_port, wayland_socket
):
    with x_server(x_port, WELCOME) as clients:
        require_qt(on_screen=True)
        with pytest.raises(BlockingIOError):
            clients[0].recv(1, socket.MSG_DONTWAIT)


@linux
def test_wayland_must_answer_and_then_needs_nothing_of_x(wayland_socket, monkeypatch):
    with pytest.raises(InputError, match="wayland-7"):
        require_qt(on_screen=True)
    wayland_socket.listen()
    monkeypatch.setitem(display.PLATFORM_LIBRARIES, "xcb", ABSENT)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb;wayland")
    require_qt(on_screen=True)


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_other_systems_are_asked_for_nothing(system, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(display, "CORE_LIBRARIES", ABSENT)
        patch.setattr(sys, "platform", system)
        assert require_qt(on_screen=True) is None


@linux
@pytest.mark.parametrize("platform", ["offscreen", "xcb", "wayland"])
def test_the_lists_hold_every_library_that_qt_links_to(platform):
    """Qt's files are the oracle, so a newer Qt that links to more fails here."""
    qt = Path(find_spec("PySide6").origin).parent / "Qt"
    files = [qt / "plugins" / "platforms" / f"libq{platform}.so", qt / "lib" / "libQt6Svg.so.6"]
    listed = display.CORE_LIBRARIES | display.PLATFORM_LIBRARIES.get(platform, {})
    linked = set()
    for file in files:
        trace = subprocess.run(
            ["ldd", file], capture_output=True, text=True, env=os.environ | {"LD_DEBUG": "files"}
        )
        linked |= set(
            re.findall(r"file=(\S+) \[0\];  needed by .*PySide6", trace.stdout + trace.stderr)
        )
    with_python = r"lib(c|m|dl|rt|pthread|z|gcc_s|stdc\+\+)\.so|ld-linux"
    with_glib = "libgthread-2.0.so.0"
    outside = {n for n in linked if not ((qt / "lib" / n).exists() or re.match(with_python, n))}
    assert "libEGL.so.1" in outside
    assert outside - {with_glib} <= set(listed)
