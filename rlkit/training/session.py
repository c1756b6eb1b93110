"""One seed's training, for others to drive: by steps or episodes, move by move, and with numbers that change."""

import copy
import functools
import threading
import time
from typing import Any, NamedTuple

import numpy as np

from rlkit.basics.random import Random
from rlkit.basics.trajectory import Trajectory
from rlkit.compiler.calls import FARTHEST, Call
from rlkit.compiler.choice import LOOP, clock
from rlkit.compiler.primitives import Array
from rlkit.config.settings import Settings
from rlkit.config.setup import Setup
from rlkit.contracts.learner import Step, View
from rlkit.errors import BadInput
from rlkit.play.agent import untrained
from rlkit.play.match import Duel, Match
from rlkit.storage.tree import Tree, flatten, refuse_nan, restore
from rlkit.training.loop import play, train
from rlkit.training.loop_state import NEVER, LoopState
from rlkit.training.players import player
from rlkit.training.policy import Policy
from rlkit.training.rows import Rows, parts_of, tables_in

SLICE_SECONDS = 0.05
TIMING_SECONDS = 0.03  # the first steps are slow, and some clocks are coarse
WATCHED = 100_000  # cells; of a larger table, `step` watches only the rows of its own step


class Update(NamedTuple):
    """What one step did. The arrays of `step` are valid until the next one."""

    step: Step
    values: Array  # of `step.before`, before learning and after
    new_values: Array
    cells: list[tuple[int, int, float, float]]  # of the learner's table that changed: row, column, old and new


class Session:
    def __init__(self, setup: Setup, seed: int, keeps_states: bool = False) -> None:
        self.setup, self.seed = setup.for_seed(seed), seed
        game, reward, learner, exploration = self.setup.plugins()
        self.agent, self.policy = untrained(learner, seed), Policy(exploration, Random(seed, 0))
        terms = game, reward, Random(seed, 1), self.settings.log_episodes > 0
        opponent = player(self.setup, "opponent", game, seed)
        self.match = Duel(*terms, opponent, False) if opponent else Match(*terms)
        self.match.open_with(0, self.settings.openings)
        self.loop = LoopState(game, self.settings, self.match, (Random(seed, 2), Random(seed, 5)), keeps_states)

        tables = list(tables_in((self.agent.memory, self.policy.memory)))
        self.agent.index.in_use |= bool(tables or self.settings.restarts)
        self.rows = Rows(
            self.agent.index, [*tables, self.loop.seen], self.settings.memory_limit, learner.encoder.key_count
        )
        self.rows.resize(2)
        self.curve: list[dict[str, Any]] = []
        self.steering: list[Any] = []  # the step, the key and the value of all that came from outside
        self.seconds, self.graded_episodes, self.graded_score = 0.0, 0, 0.0
        self.lock = threading.Lock()  # held while what is saved changes
        self.intact = True  # False once the loop has been left by an exception
        self.was_compiled = False
        self._slice, self._seconds_to_answer = 1, opponent.seconds_to_move() if opponent else 0.0
        self._plain_steps, self._plain_seconds = 0, 0.0

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @functools.cached_property
    def _train(self) -> Call[None]:
        return Call(train, self.agent, self.policy, self.match, self.loop, cost=LOOP, resumes=True)

    def _seconds_ahead(self, last_step: int, last_episode: int) -> float:
        """How long plain Python would take to get to either total, by its pace so far."""
        loop = self.loop
        by_episodes = (last_episode - loop.episodes) * loop.steps / max(loop.episodes, 1)
        left = min(last_step - loop.steps, by_episodes, NEVER if last_episode == NEVER else FARTHEST * loop.steps)
        is_timed = self._plain_seconds > TIMING_SECONDS
        return self._seconds_to_answer + (left * self._plain_seconds / self._plain_steps if is_timed else 0.0)

    def train_briefly(self, last_step: int, last_episode: int, halt: int = NEVER, halt_episode: int = NEVER) -> None:
        """One call of the loop on the way to either total. It ends at either halt, or after about SLICE_SECONDS."""
        steps, call = self.loop.steps, self._train
        if not call.entry and call.prepare(self._seconds_ahead(last_step, last_episode)):
            self.was_compiled, self._slice = True, 1 if self._seconds_to_answer else max(self._slice, 100)
        with self.lock:
            self.rows.make_room()
            self.loop.allow(min(steps + self._slice, last_step, halt), min(last_episode, halt_episode), self.rows.last)
            self.intact, started, busy = False, time.perf_counter(), 0.0 if call.entry or not call.layout else clock()
            call.as_prepared()
            self.intact, spent = True, time.perf_counter() - started
            self.seconds += spent
        done = max(self.loop.steps - steps, 1)
        if busy:
            self._plain_steps, self._plain_seconds = self._plain_steps + done, self._plain_seconds + clock() - busy
        self._slice = max(1, min(int(done * SLICE_SECONDS / (spent + 1e-6)), 64 * max(done, self._slice)))

    def advance(self, steps: int | None = None, episodes: int | None = None) -> None:
        """Train on by so many steps or episodes, whichever are done first, and whatever the budget."""
        assert (steps, episodes) != (None, None), "give steps or episodes"
        last_step = NEVER if steps is None else self.loop.steps + int(steps)
        last_episode = NEVER if episodes is None else self.loop.episodes + int(episodes)
        while self.loop.steps < last_step and self.loop.episodes < last_episode:
            self.train_briefly(last_step, last_episode)

    def view(self) -> View:
        """Where the learner moves next."""
        with self.lock:
            self.rows.make_room()
            while not self.loop.playing:
                self.loop.pause(self.loop.begin(self.match))
            return self.loop.visit(self.agent, self.loop.resume())

    def step(self, move: int | None = None, learn: bool = True) -> Update:
        """One step of the loop as plain Python, with this move or else the exploration's."""
        agent, policy, loop, view = self.agent, self.policy, self.loop, self.view()
        if move is not None and move not in view.moves:
            raise BadInput(f"Move {move} is not legal here. The legal ones are {view.moves.tolist()}.")
        with self.lock:
            loop.allow(loop.steps + 1, NEVER, self.rows.last)
            self.intact, drive, progress = False, agent.values(view), loop.progress()
            values = drive.copy()
            if move is None:
                choice = policy.choose(agent, view, drive, progress)
            else:
                agent.chances(view, values)
                policy.exploration.record(policy.memory, view, choice := view.moves.tolist().index(move))
            if move is not None or not learn:
                self.steering.append([loop.steps, "move" if learn else "unlearned move", int(view.moves[choice])])
            activities = agent.activities(view, drive, choice, move is None and policy.exploration.analog)
            step = play(agent, policy, self.match, loop, view, choice, activities, progress)
            loop.pause(step.after.state)
            cells = self._learn(step) if learn else []
            for trajectory in () if learn else parts_of(agent.memory, Trajectory):
                trajectory.length = 0  # its steps no longer lead up to the next one
            self.intact = True
        return Update(step, values, agent.values(view).copy(), cells)

    def _learn(self, step: Step) -> list[tuple[int, int, float, float]]:
        table = next(tables_in(self.agent.memory), None)
        cells = table.cells[: self.agent.index.size] if table and table.cells.ndim == 2 else np.zeros((0, 0))
        rows = np.arange(len(cells)) if cells.size <= WATCHED else np.unique(step.before.rows)
        old = cells[rows]
        self.agent.learner.learn(self.agent.memory, step)
        changed = np.argwhere(cells[rows] != old).tolist()
        return [
            (int(rows[at]), column, float(old[at, column]), float(cells[rows[at], column])) for at, column in changed
        ]

    def change(self, key: str, value: float | None) -> None:
        """Set gamma, or a real number of the learner, the exploration or the reward. Nothing is compiled anew."""
        with self.lock:
            self.setup = self.setup.changed(key, value)
            _, self.match.reward, self.agent.learner, self.policy.exploration = self.setup.bound_to(self.loop.game)
            self.steering.append([self.loop.steps, key, value])
            vars(self).pop("_train", None)

    def _parts(self) -> dict[str, Any]:
        return {"agent": self.agent, "policy": self.policy, "match": self.match, "course": self.loop}

    def snapshot(self) -> Tree:
        """All that is needed to go on exactly from here. Hold `lock`, or be the one who advances."""
        refuse_nan(self.agent.memory, self.agent.index.size)
        loop = copy.copy(self.loop)
        loop.trail = loop.trail[: loop.trail_length]
        parts = self._parts() | {"course": loop, "state": loop.stored_state()}
        progress = {"curve": self.curve, "seconds": self.seconds, "graded": [self.graded_episodes, self.graded_score]}
        return flatten(
            parts, self.agent.index.size, progress | {"steering": self.steering, "compiled": self.was_compiled}
        )

    def restore(self, tree: Tree) -> None:
        state = restore(tree, self._parts() | {"state": self.loop.stored_state()})["state"]
        self.curve, self.seconds = tree.notes["curve"], tree.notes["seconds"]
        self.was_compiled = tree.notes.get("compiled", False)
        self.graded_episodes, self.graded_score = tree.notes["graded"]
        self.rows.resize(self.agent.index.size)
        for _, key, value in (steering := list(tree.notes.get("steering", []))):
            if not key.endswith("move"):
                self.change(key, value)
        self.steering = steering
        self.loop.restore_state(state, self.match)
