"""The `.mlx.json` file: data only, readable, and checked in full when it is opened."""

import codecs
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from explorer.data.arrays import Floats
from explorer.data.errors import InputError
from explorer.data.tables.table import Progress
from explorer.scene.file_format import (
    FORMAT,
    DataRecord,
    SceneRecord,
    check_size,
    record_of,
    require,
    scene_of,
)
from explorer.scene.scene import Scene

SUFFIX = ".mlx.json"
MAX_BYTES = 2**30  # room for the largest dataset, written out in full
PIECE = 20_000  # numbers converted at a time; between pieces, other threads get a turn
_ENDING = b"]\n  }\n}"  # of the points, the data and the scene


class _Version(Struct):
    format: int


def _ignore(done: float) -> None:
    pass


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def save_scene(scene: Scene, path: Path, progress: Progress = _ignore) -> None:
    write_atomically(path, _encoded(scene, progress))


def load_scene(path: Path, progress: Progress = _ignore) -> Scene:
    try:
        if path.exists() and not path.is_file():
            raise InputError("it is not a file.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES // 2**20} MB.")
        return decode_scene(path.read_bytes().removeprefix(codecs.BOM_UTF8), progress)
    except (OSError, ValueError, InputError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise InputError(f"Cannot open the scene {path.name}: {cause}") from None


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """The old file stays whole until the new one is."""
    path = Path(os.path.realpath(path))
    draft = path.parent / f".{secrets.token_hex(6)}.part"
    try:
        # Replacing asks only the folder's permission, so the file's own is checked here.
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            cause = "it is read-only" if path.is_file() else "it is not a file"
            raise InputError(f"Cannot write {path.name}: {cause}.")
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path.name}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def encode_scene(scene: Scene) -> bytes:
    return b"".join(_encoded(scene, _ignore))


def decode_scene(text: str | bytes, progress: Progress = _ignore) -> Scene:
    with _refusing_damage():
        try:
            record = msgspec.json.decode(text, type=SceneRecord)
        except msgspec.ValidationError:
            if (version := msgspec.json.decode(text, type=_Version).format) > FORMAT:
                raise InputError(
                    f"it has format {version}, and this ML Explorer reads up to {FORMAT}. "
                    "Upgrade ML Explorer to open it."
                ) from None
            raise
    return scene_of(record, _points(record.data, progress))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"it is damaged, or is not a scene ({str(error)[:200]}).") from None


def _pieces(count: int, width: int, progress: Progress) -> Iterator[slice]:
    rows = PIECE // width
    for first in range(0, count, rows):
        progress(first / count)
        yield slice(first, first + rows)
    progress(1)


def _points(record: DataRecord, progress: Progress) -> Floats:
    shape = len(record.x), len(record.features)
    check_size(*shape)
    x = np.empty(shape)
    for piece in _pieces(*shape, progress):
        try:
            rows = msgspec.json.decode(msgspec.json.encode(record.x[piece]), type=list[list[float]])
        except msgspec.DecodeError:
            rows = []
        require(set(map(len, rows)) == {shape[1]}, "a point lacks one number for each feature")
        x[piece] = rows
    return x


def _encoded(scene: Scene, progress: Progress) -> Iterator[bytes]:
    x, outline = scene.data.x, _layout(record_of(scene), b"")
    try:
        with _refusing_damage():
            scene_of(msgspec.json.decode(outline, type=SceneRecord), x)
    except InputError as error:
        raise InputError(f"This scene was not saved, since it would not reopen: {error}") from None
    yield outline.removesuffix(_ENDING)
    for piece in _pieces(len(x), scene.data.dimensions, progress):
        rows = msgspec.json.encode(x[piece].tolist())[1:-1].replace(b"],[", b"],\n      [")
        yield (b",\n      " if piece.start else b"\n      ") + rows
    yield b"\n    " + _ENDING + b"\n"


def _layout(value: Any, indent: bytes) -> bytes:
    """A line for each field."""
    if not isinstance(value, Struct):
        return msgspec.json.encode(value, enc_hook=np.generic.item)
    inner = indent + b"  "
    lines = (
        b'%s"%s": %s' % (inner, name.encode(), _layout(part, inner))
        for name, part in msgspec.structs.asdict(value).items()
    )
    return b"{\n" + b",\n".join(lines) + b"\n" + indent + b"}"
