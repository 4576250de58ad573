"""The `.mlx.json` file: data only, readable, and checked in full when it is opened."""

import os
import secrets
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from explorer.data import dataset
from explorer.data.dataset import Dataset, Role, Sample, Task
from explorer.data.errors import InputError
from explorer.data.generators import GENERATORS
from explorer.learn.model import State
from explorer.learn.models import model_named
from explorer.learn.recipe import STEPS
from explorer.scene.data_settings import LABEL_NOISE, NOISE, SIZE, SPLIT, STRETCH
from explorer.scene.scene import MAX_PINS, MAX_SEED, Pin, Resume, Scene
from explorer.scene.view import Overlay, View

SUFFIX = ".mlx.json"
FORMAT = 1
MAX_BYTES = 2**30  # room for the largest dataset, written out in full

Real = Annotated[float, Meta(ge=-1e300, le=1e300)]
Count = Annotated[int, Meta(ge=0, le=int(STEPS.high))]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]


class _Version(Struct):
    format: int


class _Data(Struct, forbid_unknown_fields=True):
    name: str
    task: Task
    features: Annotated[tuple[str, ...], Meta(min_length=1, max_length=dataset.MAX_COLUMNS)]
    target: str
    classes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=dataset.MAX_CLASSES)]
    split: str
    threshold: Real | None
    stretch: float
    from_table: bool
    sample: Sample | None
    edited: bool
    skipped_rows: Count
    notes: tuple[str, ...]
    x: Annotated[list[tuple[float, ...]], Meta(max_length=dataset.MAX_ROWS)]
    labels: list[Annotated[int, Meta(ge=0, le=dataset.MAX_CLASSES)]]
    values: list[float] | None
    roles: list[Role]
    roles_by_hand: list[Count]


class _Run(Struct, forbid_unknown_fields=True):
    model: str
    settings: dict[str, Any]
    seed: Seed
    start: tuple[Real, ...] | None


class _Resume(Struct, forbid_unknown_fields=True):
    step: Count
    weights: list[Real]
    memory: list[list[Real]]


class _View(Struct, forbid_unknown_fields=True):
    axes: tuple[Count, Count]
    components: bool
    overlays: list[Overlay]
    angle: Annotated[float, Meta(ge=0, le=180)] | None
    query: tuple[Real, Real] | None
    upper: str
    lower: str
    cameras: dict[str, tuple[Real, ...]]


class _File(Struct, forbid_unknown_fields=True):
    format: int
    run: _Run
    step: Count | None
    resume: _Resume | None
    pins: Annotated[list[_Run], Meta(max_length=MAX_PINS)]
    view: _View
    data: _Data


def is_scene_file(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def save_scene(scene: Scene, path: Path) -> None:
    write_atomically(path, encode_scene(scene))


def load_scene(path: Path) -> Scene:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than {MAX_BYTES // 2**20} MB.")
        return decode_scene(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError, InputError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise InputError(f"Cannot open the scene {path.name}: {cause}") from None


def write_atomically(path: Path, content: bytes) -> None:
    """The old file stays whole until the new one is."""
    path = Path(os.path.realpath(path))
    draft = path.parent / f".{secrets.token_hex(6)}.part"
    try:
        with draft.open("xb") as file:
            if path.is_file():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path.name}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def encode_scene(scene: Scene) -> bytes:
    data, view, resume = scene.data, scene.view, scene.resume
    record = _File(
        FORMAT,
        _Run(scene.model, dict(scene.chosen), scene.seed, scene.start),
        scene.step,
        _Resume(
            resume.step,
            resume.state.weights.tolist(),
            [part.tolist() for part in resume.state.memory],
        )
        if resume
        else None,
        [_Run(pin.model, dict(pin.chosen), pin.seed, pin.start) for pin in scene.pins],
        _View(**{**vars(view), "overlays": sorted(view.overlays), "cameras": dict(view.cameras)}),
        _Data(
            name=data.name,
            task=data.task,
            features=data.feature_names,
            target=data.target_name,
            classes=data.class_names,
            split=SPLIT.text(data.split),
            threshold=data.threshold,
            stretch=data.stretch,
            from_table=data.from_table,
            sample=data.sample,
            edited=data.edited,
            skipped_rows=data.skipped_rows,
            notes=data.notes,
            x=data.x.tolist(),
            labels=data.labels.tolist(),
            values=None if data.values is None else data.values.tolist(),
            roles=data.roles.tolist(),
            roles_by_hand=np.flatnonzero(data.role_by_hand).tolist(),
        ),
    )
    return _layout(record, b"") + b"\n"


def _layout(value: Any, indent: bytes) -> bytes:
    """A line for each field, and for each point."""
    if not isinstance(value, Struct):
        return msgspec.json.encode(value)
    inner, lines = indent + b"  ", []
    for name, part in msgspec.structs.asdict(value).items():
        text = _layout(part, inner)
        text = text.replace(b"],[", b"],\n" + inner + b"      [") if name == "x" else text
        lines.append(b'%s"%s": %s' % (inner, name.encode(), text))
    return b"{\n" + b",\n".join(lines) + b"\n" + indent + b"}"


def decode_scene(text: str | bytes) -> Scene:
    try:
        version = msgspec.json.decode(text, type=_Version).format
        if version > FORMAT:
            raise InputError(
                f"it has format {version}, and this ML Explorer reads up to {FORMAT}. Upgrade it."
            )
        record = msgspec.json.decode(text, type=_File)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"it is damaged, or is not a scene ({error}).") from None
    data = _dataset(record.data)
    pins = (_scene(data, pin) for pin in record.pins)
    resume = record.resume and Resume(
        record.resume.step,
        State(np.array(record.resume.weights), tuple(map(np.array, record.resume.memory))),
    )
    view = msgspec.structs.asdict(record.view)
    view["overlays"] = frozenset(record.view.overlays)
    return replace(
        _scene(data, record.run),
        step=record.step,
        resume=resume or None,
        pins=tuple(Pin(pin.model, pin.chosen, pin.seed, pin.start) for pin in pins),
        view=View(**view),
    )


def _scene(data: Dataset, run: _Run) -> Scene:
    kind = model_named(run.model)
    _require(kind.task is data.task, f"{run.model} is not a model for the task “{data.task}”")
    _require(
        set(run.settings) <= {setting.key for setting in kind.declared}, "a setting is unknown"
    )
    return replace(Scene(data, run.model, seed=run.seed).configured(run.settings), start=run.start)


def _dataset(record: _Data) -> Dataset:
    count, width, sample = len(record.x), len(record.features), record.sample
    _require(set(map(len, record.x)) <= {width}, "a point has the wrong number of features")
    _require(count * width <= dataset.MAX_CELLS, "it has too many rows × features")
    lists = (record.labels, record.roles, record.labels if record.values is None else record.values)
    _require(set(map(len, lists)) == {count}, "its lists of points differ in length")
    _require(max(record.labels, default=0) < len(record.classes), "a label has no class")
    _require(max(record.roles_by_hand, default=-1) < count, "a role belongs to no point")
    _require(record.task is not Task.REGRESS or record.values is not None, "it has no targets")
    if sample:
        _require(sample.generator in GENERATORS, "its generator is unknown")
        _require(GENERATORS[sample.generator].task is record.task, "its generator has another task")
        _require(0 <= sample.seed <= MAX_SEED, "its generator’s seed is out of range")
        for setting, value in (
            (SIZE, sample.size),
            (NOISE, sample.noise),
            (LABEL_NOISE, sample.label_noise),
        ):
            setting.parse(value)
    x = np.array(record.x, dtype=float).reshape(count, width)
    values = None if record.values is None else np.array(record.values, dtype=float)
    sizes = [np.abs(array).max(initial=0) for array in (x, values) if array is not None]
    _require(max(sizes) <= dataset.MAX_MAGNITUDE * STRETCH.high, "a number is too large")
    return Dataset(
        task=record.task,
        x=x,
        labels=np.array(record.labels, np.intp),
        values=values,
        roles=np.array(record.roles, np.int8),
        role_by_hand=np.isin(np.arange(count), record.roles_by_hand),
        feature_names=record.features,
        target_name=record.target,
        class_names=record.classes,
        name=record.name,
        split=SPLIT.parse(record.split),
        threshold=record.threshold,
        stretch=STRETCH.parse(record.stretch),
        from_table=record.from_table,
        sample=sample,
        edited=record.edited,
        skipped_rows=record.skipped_rows,
        notes=record.notes,
    )


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise InputError(f"it is damaged: {otherwise}.")
