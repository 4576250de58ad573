"""`ml-explorer render`: the window's pictures, with no display."""

import argparse
import math
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QEventLoop, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from explorer.data.errors import InputError
from explorer.gui import app
from explorer.gui.export import formats, shoot
from explorer.gui.export.formats import FORMATS, VIEWS, WINDOW, Order
from explorer.gui.export.task import Task, Work
from explorer.gui.export.twin import Fault, twin_of
from explorer.gui.theme import THEME
from explorer.scene.file import write_atomically
from explorer.scene.scene import Scene
from explorer.scene.view import Overlay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the picture").add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="a .png, .svg or .gif")
    add("--view", default=WINDOW, help=f"{WINDOW} (the default), {', '.join(VIEWS)}")
    add("--step", type=_step, metavar="N", help="the step to show, or a GIF's last")
    add("--size", type=_size, metavar="WxH", help="default: 1400x860, or 800x600 for a view")
    add("--scale", type=float, help="pixels for each of those (default: 2, or 1 for a GIF)")
    overlays = {"--show": f"repeatable: {', '.join(Overlay)}", "--hide": "the same"}
    for option, words in overlays.items():
        add(option, type=_overlay, action="append", default=[], metavar="OVERLAY", help=words)
    add("--dark", action="store_true", help="use the dark theme")


def render(scene: Scene, args: argparse.Namespace) -> None:
    order = _order(args)
    order.check(scene)
    scene = _posed(scene, args)
    if not QApplication.instance():  # Qt draws its icons for the screen, so imagine a fine one
        os.environ.setdefault("QT_SCALE_FACTOR", str(min(math.ceil(order.scale), 3)))
    usual_handler = qInstallMessageHandler(_print_only_errors)
    try:
        app.application()
        THEME.set_scheme(Qt.ColorScheme.Dark if args.dark else Qt.ColorScheme.Light)
        with app.taking_turns():
            content = _finish(_draw(scene, order, args.step))
    finally:
        qInstallMessageHandler(usual_handler)
    write_atomically(args.output, content)


def _order(args: argparse.Namespace) -> Order:
    path, view = args.output, args.view.strip().lower()
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(f"“{path.name}” must end in .png, .svg or .gif.")
    if not path.parent.is_dir():  # said now, since drawing may take long
        raise InputError(f"Cannot write {path.name}: there is no folder {path.parent}.")
    window = app.USUAL_SIZE.width(), app.USUAL_SIZE.height()
    size = args.size or (window if view == WINDOW else formats.USUAL_FIGURE)
    scale = formats.USUAL_SCALES[suffix] if args.scale is None else args.scale
    return Order(view, suffix, size, scale)


def _posed(scene: Scene, args: argparse.Namespace) -> Scene:
    kinds = [VIEWS[key] for key in formats.views_of(scene)]
    offered = [toggle.overlay for kind in kinds for toggle in kind.toggles(scene)]
    if unfit := [overlay for overlay in args.show if overlay not in offered]:
        raise InputError(
            f"The overlay “{unfit[0]}” does not apply to this scene, "
            f"which has {', '.join(offered) or 'none'}."
        )
    if args.step is not None:
        if scene.resume and args.step < scene.resume.step:
            raise InputError(f"This run was edited at step {scene.resume.step}, and begins there.")
        scene = replace(scene, step=args.step)
    return scene.viewed(overlays=scene.view.overlays.union(args.show).difference(args.hide))


def _draw(scene: Scene, order: Order, until: int | None) -> Work[bytes]:
    with twin_of(scene, order) as twin:
        return (yield from shoot.content(twin, order, until))


def _finish(work: Work[bytes]) -> bytes:
    """Qt would print an error in a slot or in painting and carry on. Here it ends the work."""
    errors: list[BaseException] = []

    def note(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        errors.append(error)

    usual_hook, sys.excepthook, task = sys.excepthook, note, Task(work)
    try:
        while task.running and not errors:
            app.application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    finally:
        task.cancel()
        app.application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
        sys.excepthook = usual_hook
    if errors:
        raise Fault(repr(errors[0])) if isinstance(errors[0], Exception) else errors[0]
    if task.refusal:
        raise task.refusal
    return bytes(task.result)


def _print_only_errors(kind: QtMsgType, context: object, message: str) -> None:
    if kind in (QtMsgType.QtCriticalMsg, QtMsgType.QtFatalMsg):
        print(message, file=sys.stderr)


def _step(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", text):
        raise argparse.ArgumentTypeError(f"“{text}” is not a step, such as 0 or 250")
    return int(text)


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([0-9]+)[xX×]([0-9]+)", text.strip())):
        raise argparse.ArgumentTypeError(f"“{text}” is not a size, such as 800x600")
    return int(match[1]), int(match[2])


def _overlay(text: str) -> Overlay:
    if text.lower() not in list(Overlay):
        raise argparse.ArgumentTypeError(f"“{text}” is not one of {', '.join(Overlay)}")
    return Overlay(text.lower())
