"""What a scene file holds, field by field, and the checks that make a scene of it again."""

import math
import re
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Raw, Struct
from msgspec.structs import asdict

from explorer.data import dataset
from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset, Role, Sample, Task
from explorer.data.errors import InputError
from explorer.data.generators import GENERATORS
from explorer.learn.model import State
from explorer.learn.models import model_named
from explorer.learn.recipe import STEPS
from explorer.scene.data_settings import LABEL_NOISE, NOISE, SIZE, SPLIT, STRETCH
from explorer.scene.scene import MAX_PINS, MAX_SEED, Pin, Resume, Scene
from explorer.scene.view import Overlay, View

FORMAT = 1
LARGEST = 1e150  # of a point's numbers: room for any table's, however stretched

Weight = Annotated[float, Meta(ge=-1e155, le=1e155)]  # any larger, and a run has diverged
Count = Annotated[int, Meta(ge=0, le=int(STEPS.high))]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]
Unbounded = float | Literal["inf", "-inf", "nan"]  # JSON has no numbers for these


class DataRecord(Struct, forbid_unknown_fields=True):
    name: str
    task: Task
    features: Annotated[tuple[str, ...], Meta(min_length=1, max_length=dataset.MAX_COLUMNS)]
    target: str
    resting_target: str | None
    classes: Annotated[tuple[str, ...], Meta(min_length=1, max_length=dataset.MAX_CLASSES)]
    split: str
    threshold: float | None
    stretch: float
    from_table: bool
    sample: Sample | None
    edited: bool
    skipped_rows: Count
    notes: tuple[str, ...]
    labels: list[Annotated[int, Meta(ge=0, le=dataset.MAX_CLASSES)]]
    values: list[float] | None
    roles: list[Role]
    roles_by_hand: list[Count]
    # Each point's features, as text. They are most of a file, so they are handled in pieces.
    x: Annotated[list[Raw], Meta(max_length=dataset.MAX_ROWS)]


class _Run(Struct, forbid_unknown_fields=True):
    model: str
    settings: dict[str, Any]
    seed: Seed
    start: tuple[Weight, ...] | None


class _Resume(Struct, forbid_unknown_fields=True):
    step: Count
    weights: list[Weight]
    memory: list[list[Unbounded]]


class _View(Struct, forbid_unknown_fields=True):
    axes: tuple[Count, Count]
    components: bool
    overlays: list[Overlay]
    angle: Annotated[float, Meta(ge=0, le=180)] | None
    query: tuple[float, float] | None
    upper: str
    lower: str
    cameras: dict[str, tuple[float, ...]]


class SceneRecord(Struct, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    run: _Run
    step: Count | None
    resume: _Resume | None
    pins: Annotated[list[_Run], Meta(max_length=MAX_PINS)]
    view: _View
    data: DataRecord


def record_of(scene: Scene) -> SceneRecord:
    """With `data.x` left empty."""
    resume = scene.resume
    return SceneRecord(
        FORMAT,
        _run_record(Pin(scene.model, scene.chosen, scene.seed, scene.start)),
        scene.step,
        _resume_record(resume) if resume else None,
        [_run_record(pin) for pin in scene.pins],
        _view_record(scene.view),
        _data_record(scene.data),
    )


def _run_record(run: Pin) -> _Run:
    return _Run(run.model, dict(run.chosen), run.seed, run.start)


def _resume_record(resume: Resume) -> _Resume:
    memory: list[list[Any]] = [
        [number if math.isfinite(number) else str(number) for number in part.tolist()]
        for part in resume.state.memory
    ]
    return _Resume(resume.step, resume.state.weights.tolist(), memory)


def _view_record(view: View) -> _View:
    """A camera that is not finite aims at nothing, and its view already aims itself."""
    cameras = {key: camera for key, camera in view.cameras.items() if np.isfinite(camera).all()}
    return _View(**{**vars(view), "overlays": sorted(view.overlays), "cameras": cameras})


def _data_record(data: Dataset) -> DataRecord:
    return DataRecord(
        name=_encodable(data.name),
        task=data.task,
        features=tuple(map(_encodable, data.feature_names)),
        target=_encodable(data.target_name),
        resting_target=data.resting_target and _encodable(data.resting_target),
        classes=tuple(map(_encodable, data.class_names)),
        split=SPLIT.text(data.split),
        threshold=data.threshold,
        stretch=data.stretch,
        from_table=data.from_table,
        sample=data.sample,
        edited=data.edited,
        skipped_rows=data.skipped_rows,
        notes=tuple(map(_encodable, data.notes)),
        labels=data.labels.tolist(),
        values=None if data.values is None else data.values.tolist(),
        roles=data.roles.tolist(),
        roles_by_hand=np.flatnonzero(data.role_by_hand).tolist(),
        x=[],
    )


def _encodable(text: str) -> str:
    """Python gives the stray bytes of a file's name as surrogates, which UTF-8 cannot hold."""
    return re.sub("[\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)


def scene_of(record: SceneRecord, x: Floats) -> Scene:
    data = _dataset(record.data, x)
    pins = (_scene(data, pin) for pin in record.pins)
    view: dict[str, Any] = {**asdict(record.view), "overlays": frozenset(record.view.overlays)}
    return replace(
        _scene(data, record.run),
        step=record.step,
        resume=_resume(record.resume) if record.resume else None,
        pins=tuple(Pin(pin.model, pin.chosen, pin.seed, pin.start) for pin in pins),
        view=View(**view),
    )


def _resume(record: _Resume) -> Resume:
    memory = tuple(np.array([float(number) for number in part]) for part in record.memory)
    return Resume(record.step, State(np.array(record.weights), memory))


def _scene(data: Dataset, run: _Run) -> Scene:
    kind = model_named(run.model)
    require(kind.task is data.task, f"{run.model} is not a model for the task “{data.task}”")
    unknown = set(run.settings) - {setting.key for setting in kind.declared}
    require(not unknown, f"{run.model} has no setting “{min(unknown, default='')}”")
    return replace(Scene(data, run.model, seed=run.seed).configured(run.settings), start=run.start)


def check_size(count: int, width: int) -> None:
    # A change of task can make the target one more feature.
    require(count * (width - 1) <= dataset.MAX_CELLS, "it has too many rows × features")


def _dataset(record: DataRecord, x: Floats) -> Dataset:
    count = len(x)
    check_size(*x.shape)
    lists = (record.labels, record.roles, record.labels if record.values is None else record.values)
    require(set(map(len, lists)) == {count}, "its lists of points differ in length")
    require(max(record.labels, default=0) < len(record.classes), "a label has no class")
    require(max(record.roles_by_hand, default=-1) < count, "a role belongs to no point")
    require(record.task is not Task.REGRESS or record.values is not None, "it has no targets")
    require(record.threshold is None or record.values is not None, "its threshold cuts nothing")
    if record.sample:
        _check_sample(record.sample, record.task, x.shape[1])
    values = None if record.values is None else np.array(record.values, dtype=float)
    for array in (x, values):
        if array is not None:
            fits = array.min(initial=0) >= -LARGEST and array.max(initial=0) <= LARGEST
            require(fits, f"a point lies beyond ±{LARGEST:g}")
    by_hand = np.zeros(count, bool)
    by_hand[record.roles_by_hand] = True
    return Dataset(
        task=record.task,
        x=x,
        labels=np.array(record.labels, np.intp),
        values=values,
        roles=np.array(record.roles, np.int8),
        role_by_hand=by_hand,
        feature_names=record.features,
        target_name=record.target,
        resting_target=record.resting_target,
        class_names=record.classes,
        name=record.name,
        split=SPLIT.parse(record.split),
        threshold=record.threshold,
        stretch=STRETCH.parse(record.stretch),
        from_table=record.from_table,
        sample=record.sample,
        edited=record.edited,
        skipped_rows=record.skipped_rows,
        notes=record.notes,
    )


def _check_sample(sample: Sample, task: Task, width: int) -> None:
    require(sample.generator in GENERATORS, "its generator is unknown")
    draws_curve = GENERATORS[sample.generator].truth is not None
    require(not draws_curve or (task, width) == (Task.REGRESS, 1), "its generator does not fit")
    require(0 <= sample.seed <= MAX_SEED, "its generator’s seed is out of range")
    SIZE.parse(sample.size)
    NOISE.parse(sample.noise)
    LABEL_NOISE.parse(sample.label_noise)


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise InputError(f"it is damaged: {otherwise}.")
