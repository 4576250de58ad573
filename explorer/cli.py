"""The command line. Each command imports only what it needs, so `fit` never loads Qt."""

from __future__ import annotations

import argparse
import csv
import json
import math
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from explorer.data.errors import InputError
from explorer.display import require_qt

if TYPE_CHECKING:
    from explorer.data.tables.table import ReadOptions
    from explorer.scene.opening import Options

SOURCE_HELP = "a table, a saved scene (.mlx.json), or the name of a built-in dataset or lesson"
EPILOG = """other commands (each has its own --help):
  ml-explorer fit SOURCE       train, and print the result as JSON
  ml-explorer render SOURCE    draw a picture or an animation, with no display
  ml-explorer inspect TABLE    print how a table is read
  ml-explorer list             print the datasets, lessons, models and settings"""


def main(arguments: Sequence[str] | None = None) -> int:
    # Our matrices are thin: more BLAS threads would only spin, and take a core from the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if arguments is None else arguments)
    commands = {"fit": _fit, "render": _render, "inspect": _inspect, "list": _list}
    try:
        if words and words[0] in commands:
            commands[words[0]](words[1:])
        else:
            _show(words)
            if arguments is None:
                _leave_abandoned_work()
    except InputError as error:
        print(f"ml-explorer: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


def _show(words: list[str]) -> None:
    parser = _parser("", "Draw points, pick an algorithm and watch it learn.")
    parser.epilog = EPILOG
    parser.add_argument("source", nargs="?", metavar="SOURCE", help=SOURCE_HELP)
    _add_scene_options(parser)
    parser.add_argument("--play", action="store_true", help="start training at once")
    parser.add_argument("--speed", type=_speed, metavar="STEPS_PER_S|max")
    args = parser.parse_args(words)

    from explorer.scene.file import is_scene_file
    from explorer.scene.lessons import is_lesson
    from explorer.scene.opening import Options, open_source
    from explorer.scene.sources import DATASETS, EXAMPLES, opening_scene

    options = _options(args)
    if args.source is None and options == Options():
        scene = opening_scene()
    else:
        scene = open_source(args.source or EXAMPLES[options.task or next(iter(EXAMPLES))], options)
    playing = args.play or args.source is None
    is_saved = args.source is not None and is_scene_file(Path(args.source))
    if scene.is_iterative and scene.step is None and (playing or not is_saved):
        scene = replace(scene, step=0, resume=None)

    require_qt(on_screen=True)
    from explorer.gui import app

    lesson = args.source is not None and is_lesson(args.source)
    # A lesson borrows the window, so leaving it must leave something to go back to.
    with app.opened(opening_scene() if lesson else scene, playing and not lesson) as window:
        window.player.set_speed(args.speed)
        window.files.start(None if lesson or args.source in DATASETS else args.source)
        if lesson:
            window.lessons.open(args.source)
        app.run(window)


def _leave_abandoned_work() -> None:
    """The window is closed and all is saved, so a long solve that nobody wants is not awaited."""
    from explorer.engine.jobs import wait_for_calls

    if not wait_for_calls(0.2):
        os._exit(0)


def _fit(words: list[str]) -> None:
    parser = _parser("fit", "Train a model, and print the result as JSON.")
    parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    _add_scene_options(parser)
    parser.add_argument("--predict", type=Path, metavar="TABLE", help="predict that table's rows")
    parser.add_argument("--save", type=Path, metavar="SCENE", help="save the scene to this file")
    args = parser.parse_args(words)

    from explorer.data.tables.read import read_table
    from explorer.engine.result import result, run_to
    from explorer.scene.file import is_scene_file, save_scene
    from explorer.scene.opening import open_source

    if args.save and not is_scene_file(args.save):
        raise InputError(f"“{args.save}” would not reopen as a scene. End its name with .mlx.json.")
    options = _options(args)
    scene = open_source(args.source, options)
    queries = args.predict and read_table(args.predict, replace(options.layout, sheet=None))
    printed = result(run_to(scene), queries)
    if args.save:
        save_scene(scene, args.save)
    _print(printed)


def _render(words: list[str]) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    require_qt(on_screen=False)
    from explorer.gui.export import render
    from explorer.scene.opening import open_source

    parser = _parser("render", "Draw a picture or an animation, with no display.")
    parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    _add_scene_options(parser)
    render.add_arguments(parser)
    args = parser.parse_args(words)
    render.render(open_source(args.source, _options(args)), args)


def _inspect(words: list[str]) -> None:
    parser = _parser("inspect", "Print how a table is read, as JSON.")
    parser.add_argument("table", type=Path, metavar="TABLE")
    _add_layout_options(parser)
    args = parser.parse_args(words)

    from explorer.data.tables.read import read_table
    from explorer.data.tables.summary import summary

    _print(summary(read_table(args.table, _layout(args))))


def _list(words: list[str]) -> None:
    _parser("list", "Print the datasets, lessons, models and settings, as JSON.").parse_args(words)

    from explorer.learn.models import MODELS
    from explorer.scene.data_settings import DATA_SETTINGS
    from explorer.scene.lessons import lesson_names
    from explorer.scene.sources import DATASETS

    models = {
        name: [setting.key for setting in (*model.declared, *DATA_SETTINGS)]
        for name, model in MODELS.items()
        if model.available
    }
    _print({"datasets": DATASETS, "lessons": lesson_names(), "models": models})


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    return _Parser(
        prog=f"ml-explorer {command}".strip(),
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def _add_scene_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--features", metavar="A,B", help="columns, by name or position from 1")
    parser.add_argument("--target", metavar="C", help="the column to predict (default: the last)")
    parser.add_argument("--model", metavar="NAME", help="see `ml-explorer list`")
    parser.add_argument(
        "--set",
        type=_pair,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a setting; repeatable",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="for the split, start and batches")
    _add_layout_options(parser)


def _add_layout_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how a table is read (each is guessed unless given)")
    group.add_argument("--separator", help="a character, or comma, semicolon, tab, bar, blanks")
    group.add_argument("--header-row", type=int, metavar="N", help="from 1; 0 for no header")
    group.add_argument("--decimal", help="point or comma")
    group.add_argument("--sheet", help="a workbook's sheet, by name or position from 1")


def _layout(args: argparse.Namespace) -> ReadOptions:
    from explorer.data.tables.table import ReadOptions

    return ReadOptions(args.separator, args.header_row, args.decimal, args.sheet)


def _options(args: argparse.Namespace) -> Options:
    from explorer.scene.opening import Options

    features = None if args.features is None else next(csv.reader([args.features]), [])
    return Options(args.model, dict(args.set), args.seed, features, args.target, _layout(args))


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"“{text}” is not KEY=VALUE")
    return key.strip().lower(), value


def _speed(text: str) -> float:
    try:
        speed = math.inf if text == "max" else float(text)
    except ValueError:
        speed = 0
    if not speed > 0:
        raise argparse.ArgumentTypeError(f"“{text}” is neither steps per second nor max")
    return speed


def _print(value: Any) -> None:
    # Escapes keep the JSON whole on a console that cannot show α or λ.
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    print(json.dumps(value, indent=2, allow_nan=False, ensure_ascii=not is_unicode), flush=True)
