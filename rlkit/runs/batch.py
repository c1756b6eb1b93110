"""Trains a run's seeds side by side, and hands their reports over in order."""

import contextvars
import math
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from typing import Any

from rlkit.basics.headroom import MemoryFull, headroom
from rlkit.compiler.choice import expecting, repeating
from rlkit.compiler.marks import is_marked
from rlkit.config.settings import BUDGET, TOTALS
from rlkit.config.setup import Setup
from rlkit.errors import BadInput, Diverged, Interrupted, RlkitError
from rlkit.grading.solver import model_of
from rlkit.play.agent import Agent
from rlkit.runs.agreement import require_agreement
from rlkit.runs.signals import interruptible
from rlkit.storage.files import read_tree, reading, write_tree
from rlkit.storage.folder import RunFolder
from rlkit.training.graded_session import GradedSession

Report = dict[str, Any]
Watcher = Callable[[float, GradedSession | None], None]  # the share that is done, and a seed in training
LOOK_SECONDS = 0.03  # between two looks at the progress and the memory
FASTEST_GROWTH = 4e9  # bytes a second; looking at the memory takes time, so it is done no sooner than need be
TRIFLE = 0.5  # seconds of training that are dropped after bad input, so that the folder is free for another try
FEW_STEPS, FEW_POSITIONS = 10_000, 1000  # such a seed is mostly Python, where threads only wait for each other
PATIENCE = 2.0  # seconds after which a second Ctrl-C stops without saving


def usable_cores() -> int:
    """joblib and Slurm say through the environment how many cores are this job's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    granted = [os.environ.get(name, "") for name in ("NUMBA_NUM_THREADS", "SLURM_CPUS_PER_TASK")]
    return max(1, min([cores, *(int(count) for count in granted if count.isdigit())]))


def _gains_from_threads(setup: Setup) -> bool:
    settings, learner = setup.settings, setup.classes["learner"]
    is_short = max(settings.steps or 10 * (settings.episodes or 0), settings.overtime) <= FEW_STEPS
    is_table = learner.trains and not (learner.rounds_freely or setup.classes["search"] or setup.classes["opponent"])
    is_tiny = is_short and is_table and (model := model_of(setup.exam_game)) and model.positions <= FEW_POSITIONS
    return setup.is_fast and not is_tiny


class Batch:
    def __init__(self, setup: Setup, folder: RunFolder | None) -> None:
        self.setup, self.folder = setup, folder
        self.has_threads = _gains_from_threads(setup)
        self.budget = [setup.config[name] for name in BUDGET]
        self.first_agent: Agent | None = None  # kept only if there is no folder to read it from
        self.active: dict[int, GradedSession] = {}
        self.finished, self.was_compiled = 0, False
        self._vetting, self._is_vetted = threading.Lock(), False
        self.stopped_at: float | None = None
        self.warned_at = -math.inf  # that the process is about to be ended
        self.next_look = time.monotonic() + (0.5 if setup.settings.memory_limit is None else 0)

    def _vet(self) -> None:
        with self._vetting:
            if not self._is_vetted:
                require_agreement(self.setup)
                self._is_vetted = True

    def _save(self, session: GradedSession, report: Report | None = None) -> None:
        if self.folder:
            with session.lock:
                if session.intact and session.seed in self.active:
                    tree = session.snapshot()
                    notes = tree.notes | {"budget": self.budget, "report": report}
                    write_tree(self.folder.saving_file(session.seed), tree._replace(notes=notes))
                    if report:
                        del self.active[session.seed]

    def _open(self, seed: int) -> GradedSession | Report:
        file = self.folder and self.folder.latest_file(seed)
        saved = file if file and file.exists() else None
        if saved:
            with reading(saved):
                notes = read_tree(saved, with_arrays=False).notes
                if notes["report"] and notes["budget"] == self.budget:
                    return dict(notes["report"])
        session = GradedSession(self.setup, seed)
        if saved:
            with reading(saved):
                session.restore(read_tree(saved))
        session.prepare()
        return session

    def _train(self, seed: int, between_slices: Callable[[], None]) -> Report:
        session = self._open(seed)
        if not isinstance(session, GradedSession):
            return session
        self.active[seed], saved_at = session, time.monotonic()
        untried = bool(self.folder) and not all(map(is_marked, self.setup.plugin_classes))
        try:
            while session.work():
                between_slices()
                self._watch_memory()
                if untried and session.loop.steps >= 100:
                    session.snapshot()  # a memory that cannot be saved is refused now, not at the end
                    untried = False
                if time.monotonic() - saved_at > self.setup.settings.save_every or saved_at < self.warned_at:
                    saved_at = time.monotonic()
                    self._save(session)
        finally:
            session.rows.release()
        report = session.result()
        self._save(session, report)
        self.active.pop(seed, None)
        if not self.folder and seed == self.setup.settings.seed:
            self.first_agent = session.agent
        return report

    def _watch_memory(self) -> None:
        """Tables ask before they grow. All else that takes memory, such as an outside game, is watched from here."""
        if time.monotonic() > self.next_look and self.active:
            limit = self.setup.settings.memory_limit
            if (left := headroom(limit)) < 0:
                raise MemoryFull(limit, self._states())
            self.next_look = time.monotonic() + max(LOOK_SECONDS, left / FASTEST_GROWTH)

    def _states(self) -> int:
        return sum(session.agent.index.size - 1 for session in list(self.active.values()))

    def _look(self, watcher: Watcher) -> None:
        self._watch_memory()
        sessions = list(self.active.values())
        done = self.finished + sum(session.share_done() for session in sessions)
        watcher(done / len(self.setup.seeds), sessions[0] if sessions else None)

    def _in_turn(self, watcher: Watcher, heard: threading.Event) -> Iterator[Report]:
        """Plain Python stays on the main thread, where debuggers look. More threads would only wait for its lock."""

        def between_slices() -> None:
            if heard.is_set():
                raise Interrupted
            self._look(watcher)

        for seed in self.setup.seeds:
            yield self._train(seed, between_slices)
            between_slices()

    def _side_by_side(self, watcher: Watcher) -> Iterator[Report]:
        seeds, arrived = iter(self.setup.seeds), queue.SimpleQueue[tuple[int, Report | BaseException]]()

        def unless_stopped() -> None:
            if self.stopped_at:
                raise Interrupted

        def work() -> None:
            for seed in seeds:
                try:
                    unless_stopped()
                    arrived.put((seed, self._train(seed, unless_stopped)))
                except BaseException as error:
                    arrived.put((seed, error))
                    return

        for _ in range(min(self.setup.launch.workers or usable_cores(), len(self.setup.seeds))):
            threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
        early: dict[int, Report] = {}
        for wanted in self.setup.seeds:
            while wanted not in early:
                try:
                    seed, outcome = arrived.get(timeout=LOOK_SECONDS)
                except queue.Empty:
                    pass
                else:
                    if isinstance(outcome, BaseException):
                        raise outcome
                    early[seed] = outcome
                self._look(watcher)
            yield early.pop(wanted)

    def _can_wait(self) -> bool:
        if self.stopped_at:
            return time.monotonic() - self.stopped_at < PATIENCE
        in_slice = not self.has_threads and any(session.lock.locked() for session in self.active.values())
        if in_slice:
            self.stopped_at = time.monotonic()
        return in_slice

    def _warn(self) -> None:
        self.warned_at = time.monotonic()

    def _rescue(self, error: BaseException) -> None:
        """Save what has been trained so far. After a failure, that failure is the one to tell."""
        is_stop = isinstance(error, KeyboardInterrupt | MemoryFull)
        for session in list(self.active.values()):
            if is_stop or session.seconds > TRIFLE * isinstance(error, BadInput):
                with nullcontext() if is_stop else suppress(RlkitError):
                    self._save(session)

    def run(self, take_report: Callable[[Report], None], watcher: Watcher) -> None:
        with (
            interruptible(self._can_wait, self._warn) as heard,
            expecting(vet=self._vet),
            repeating(len(self.setup.seeds)),
        ):
            try:
                for report in self._side_by_side(watcher) if self.has_threads else self._in_turn(watcher, heard):
                    self.finished += 1
                    self.was_compiled |= report.get("compiled", self.setup.mode is True)
                    take_report(report)
            except BaseException as error:
                self.stopped_at = time.monotonic()
                if not isinstance(error, Diverged):
                    self._rescue(error)
                if isinstance(error, MemoryError):
                    raise MemoryFull(None, self._states()) from error
                raise
            finally:
                self.stopped_at = self.stopped_at or time.monotonic()
                for session in list(self.active.values()):
                    with session.lock:  # no worker may write once the folder's lock is gone
                        self.active.pop(session.seed, None)


def require_room_to_go_on(folder: RunFolder, setup: Setup) -> None:
    """A budget can only be raised: training cannot be undone."""
    for seed in setup.seeds:
        if (file := folder.latest_file(seed)).exists():
            with reading(file):
                loop = read_tree(file, with_arrays=False).parts["course"]["memory"]
                for name in TOTALS:
                    if setup.config[name] is not None and setup.config[name] < loop[name]:
                        raise BadInput(
                            f"{name}={setup.config[name]} is less than the {loop[name]:,} that {folder.path} "
                            "has been trained for. Give the new total."
                        )
