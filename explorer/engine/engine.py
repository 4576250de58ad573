"""Answers each request with a frame, within a budget of time."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from explorer.engine.jobs import Job, Lanes
from explorer.engine.moment import Moment, Standing
from explorer.engine.picture import Follows, Picture
from explorer.engine.plane import Stage, stage_key
from explorer.engine.run import END, Position, Run
from explorer.engine.timeline import Progress, Timeline
from explorer.scene.scene import Resume, Scene

T = TypeVar("T")
PATIENCE = 0.02  # seconds that a frame waits for a new picture before showing it as pending


class Request(NamedTuple):
    scene: Scene
    pictures: Sequence[Picture[Any]] = ()
    budget: float = 0.005  # seconds of training and refining
    playing: bool = False  # the step is about to move on, so its pictures are not refined
    borrowed: Sequence[Run] = ()  # from another engine, so that they need not be trained again


@dataclass(frozen=True)
class Frame:
    """Everything in it is true of `scene` at `progress.step`. What is missing is pending."""

    scene: Scene
    progress: Progress | None  # None while the model is being set up
    resume: Resume | None  # lets training carry on from here after an edit
    values: Mapping[type[Picture[Any]], Any]
    pending: frozenset[type[Picture[Any]]]
    problem: str  # why there is no result
    fault: str  # the traceback of a bug
    arrived: bool  # this is the step that was asked for
    busy: bool  # asking again would improve it
    standings: tuple[Standing, ...] = ()

    @staticmethod
    def of_fault(scene: Scene, fault: str) -> "Frame":
        return Frame(scene, None, None, {}, frozenset(), "", fault, arrived=True, busy=False)

    def get(self, kind: type[Picture[T]]) -> T | None:
        value: T | None = self.values.get(kind)
        return value


class Commission(NamedTuple):
    picture: Picture[Any]
    subject: Hashable
    job: Job


class Engine:
    def __init__(self) -> None:
        self._lanes = Lanes()
        self._timeline: Timeline | None = None
        self._stage: Stage | None = None
        self._standings: tuple[Standing, ...] = ()
        self._training: Job | None = None
        self._commissions: dict[type[Picture[Any]], Commission] = {}
        self._frame: Frame | None = None

    def turn(self, request: Request) -> Frame:
        began, scene = perf_counter(), request.scene
        goal = END if scene.step is None else scene.step
        is_new = self._follow(scene, request.borrowed)
        timeline, stage = self._timeline, self._stage
        assert timeline and stage
        if is_new or not self._is_making_a_step():
            self._seek(timeline, goal, request, began + (PATIENCE if is_new else request.budget))
        fresh = self._commission(request.pictures, Moment(scene, stage, self._standings))
        self._work(fresh, began + PATIENCE, lambda job: job.value is not None)
        # The first frame after an edit is not kept waiting for any refining.
        is_late = is_new and perf_counter() > began + request.budget
        unfinished = self._unfinished(request.playing)
        self._work(unfinished, began + request.budget, lambda job: is_late and job.has_value)
        if timeline.is_at(goal) and timeline.needs_look_ahead():
            spare = max(0.001, began + request.budget - perf_counter())
            self._train(timeline, partial(timeline.look_ahead, spare), perf_counter() + spare)
        return self._assemble(request, timeline, goal)

    def _follow(self, scene: Scene, borrowed: Sequence[Run]) -> bool:
        """Drops what belongs to an earlier scene. Says whether the runs changed."""
        if self._stage is None or self._stage.key != stage_key(scene):
            self._stage = Stage(scene)
        if self._timeline and self._timeline.key == scene.content_key():
            return False
        self._timeline = Timeline(
            scene, [*borrowed, *(self._timeline.runs if self._timeline else ())]
        )
        self._standings, self._training, self._frame = (), None, None
        return True

    def _is_making_a_step(self) -> bool:
        """A step stays until its pictures exist, or slow ones would never get finished."""
        return bool(self._standings) and any(
            picture.follows is Follows.STEP and not (job.has_value or job.done)
            for picture, _, job in self._commissions.values()
        )

    def _seek(self, timeline: Timeline, goal: int, request: Request, deadline: float) -> None:
        if not timeline.is_at(goal):
            seek = partial(timeline.seek, goal, request.budget, steadily=not request.playing)
            self._train(timeline, seek, deadline + request.budget)
        positions = timeline.positions or ()
        if [p.step for p in positions] != [standing.step for standing in self._standings]:
            self._standings = tuple(map(Standing, timeline.runs, positions))

    def _train(self, timeline: Timeline, call: Callable[[], None], deadline: float) -> None:
        """Makes the call, unless an earlier one is still under way or has failed."""
        if self._training is None or (self._training.done and not self._training.fault):
            lane = (Timeline, timeline.runs[0].scene.model) if timeline.heavy else None
            self._training = Job(_once(call), lane)
        self._work([self._training], deadline, lambda job: False)

    def _commission(self, pictures: Sequence[Picture[Any]], moment: Moment) -> list[Job]:
        """Starts a job for each picture that is new or outdated, and gives those worth a wait."""
        earlier, self._commissions, fresh = self._commissions, {}, []
        for picture in pictures:
            if not picture.can_make(moment):
                continue
            kind, subject = type(picture), picture.subject(moment)
            old = earlier.get(kind)
            if old and old.subject == subject and old.picture == picture:
                job = old.job
            else:
                lane = (kind.__name__, moment.scene.model) if picture.is_heavy(moment) else None
                job = Job(picture.make(moment), lane)
                job.value = old.job.value if old and old.subject == subject else None
                job.seconds = picture.handicap
                was_late = old and (old.job.delay or job.began - old.job.began) > 2 * PATIENCE
                fresh += [] if was_late else [job]
            self._commissions[kind] = Commission(picture, subject, job)
        return fresh

    def _unfinished(self, playing: bool) -> list[Job]:
        return [
            job
            for picture, _, job in self._commissions.values()
            if not job.done and not (playing and job.has_value and picture.follows is Follows.STEP)
        ]

    def _work(self, jobs: list[Job], deadline: float, enough: Callable[[Job], bool]) -> None:
        """Gives the jobs a chunk each, the least served first: one round, then to the deadline."""
        while jobs := [job for job in jobs if not (job.done or enough(job))]:
            jobs.sort(key=lambda job: job.seconds)
            worked_here = [job.work(self._lanes) for job in jobs]
            if not any(worked_here):
                self._lanes.wait(deadline - perf_counter())
            if perf_counter() > deadline:
                return

    def _assemble(self, request: Request, timeline: Timeline, goal: int) -> Frame:
        jobs = {kind: commission.job for kind, commission in self._commissions.items()}
        positions = tuple(standing.position for standing in self._standings)
        problem = timeline.runs[0].problem
        training_fault = self._training.fault if self._training else ""
        faults = [training_fault, *(job.fault for job in jobs.values())]
        arrived = self._shows(timeline, goal)
        training = not training_fault and (not arrived or bool(timeline.needs_look_ahead()))
        # A job may finish aside at any time, so its value is read after its state.
        busy = training or bool(self._unfinished(request.playing)) or self._is_outdated(request)
        waiting = {kind for kind, job in jobs.items() if job.value is None and not job.done}
        if not positions and not training_fault:
            waiting |= {type(picture) for picture in request.pictures} - set(jobs)
        frame = Frame(
            scene=request.scene,
            progress=timeline.progress(positions) if positions else None,
            resume=_resume_at(positions[0]) if positions and not problem else None,
            values={kind: job.value for kind, job in jobs.items() if job.value is not None},
            pending=frozenset(waiting),
            problem=str(problem or next((job.problem for job in jobs.values() if job.problem), "")),
            fault=next(filter(None, faults), ""),
            arrived=arrived,
            busy=busy,
            standings=self._standings,
        )
        return self._held_back(frame)

    def _shows(self, timeline: Timeline, goal: int) -> bool:
        steps = [position.step for position in timeline.positions or ()]
        return timeline.is_at(goal) and steps == [standing.step for standing in self._standings]

    def _is_outdated(self, request: Request) -> bool:
        """Looking ahead may have changed what a picture is about."""
        assert self._stage
        moment = Moment(request.scene, self._stage, self._standings)
        return any(picture.subject(moment) != was for picture, was, _ in self._commissions.values())

    def _held_back(self, frame: Frame) -> Frame:
        """While a new step's pictures are made, the last step stays up whole, without a blink."""
        last = self._frame
        if last and self._is_making_a_step() and _differ_only_in_step(last, frame):
            return replace(last, scene=frame.scene, arrived=False, busy=True)
        self._frame = frame
        return frame


def _differ_only_in_step(a: Frame, b: Frame) -> bool:
    """Of two frames of the same runs. What was drawn stays true wherever the camera goes."""
    views = [replace(frame.scene.view, query=None, cameras={}) for frame in (a, b)]
    return bool(a.standings) and a.standings != b.standings and views[0] == views[1]


def _once(call: Callable[[], None]) -> Iterator[None]:
    call()
    yield from ()


def _resume_at(position: Position) -> Resume:
    return Resume(position.step, position.state._replace(move=None))
