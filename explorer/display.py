"""Says what to do where Qt could not open a window, before Qt aborts the process over it.

Only Linux needs this: elsewhere Qt's wheel brings all that it links to, and there is a screen.
packaging/run.py imports it before anything is installed, so it uses only the standard library.
"""

import ctypes
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from explorer.data.errors import InputError

# What Qt's wheel links to and does not bring, each with its package on Debian and Ubuntu.
CORE_LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
PLATFORM_LIBRARIES = {
    "wayland": {
        "libwayland-client.so.0": "libwayland-client0",
        "libwayland-cursor.so.0": "libwayland-cursor0",
    },
    "xcb": {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb.so.1": "libxcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render.so.0": "libxcb-render0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-shm.so.0": "libxcb-shm0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-util.so.1": "libxcb-util1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
}
WHAT_TO_DO = (
    "Start it from a desktop, or connect with `ssh -X`. "
    "`ml-explorer fit` and `ml-explorer render` need no display."
)


def require_qt(on_screen: bool) -> None:
    """Raises InputError unless Qt can start: with a window on a screen, or only to draw."""
    if sys.platform != "linux":
        return
    problems = []
    for platform in platforms() if on_screen else ["offscreen"]:
        try:
            _require_platform(platform)
            return
        except InputError as problem:
            problems.append(problem)
    if problems:
        raise problems[-1]
    raise InputError(f"There is no display to open a window on. {WHAT_TO_DO}")


def platforms() -> list[str]:
    """The Qt platforms that could show a window, in the order in which Qt tries them."""
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [entry.partition(":")[0].lower() for entry in chosen.split(";") if entry]
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return (["wayland"] if wayland else []) + (["xcb"] if os.environ.get("DISPLAY") else [])


def missing_libraries(for_platforms: Iterable[str]) -> dict[str, str]:
    """The system libraries that do not load, each with its Debian package."""
    needed = dict(CORE_LIBRARIES)
    for platform in for_platforms:
        needed |= PLATFORM_LIBRARIES.get(platform, {})
    return {library: package for library, package in needed.items() if not _loads(library)}


def how_to_install(missing: dict[str, str]) -> str:
    return (
        f"Qt needs system libraries that are missing: {', '.join(missing)}. "
        f"On Debian and Ubuntu, run `sudo apt-get install {' '.join(missing.values())}`; "
        "elsewhere, install the packages that hold those files."
    )


def _require_platform(platform: str) -> None:
    if missing := missing_libraries([platform]):
        raise InputError(how_to_install(missing))
    if platform == "xcb":
        _require_x_server(os.environ.get("DISPLAY", ""))
    elif platform == "wayland" and "WAYLAND_SOCKET" not in os.environ:  # else already connected
        _require_compositor(os.environ.get("WAYLAND_DISPLAY") or "wayland-0")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


@cache
def _require_x_server(display: str) -> None:
    # The connection stays open, because an X server resets when its last client leaves.
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None))
    if xcb.xcb_connection_has_error(connection):
        raise InputError(f"No X display accepts a window at DISPLAY=“{display}”. {WHAT_TO_DO}")


def _require_compositor(display: str) -> None:
    import socket

    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), display)))
        except OSError:
            raise InputError(f"No Wayland display answers at “{display}”. {WHAT_TO_DO}") from None
