import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rlkit import Array, BadInput, Game, Number, Random, call_python, compiled, setting
from rlkit_plugins.games.openspiel_games import failure, load, prints_all

MOST_STEPS, LONGEST_HISTORY, KEPT_STATES, MOST_OUTCOMES = 1000, 4000, 500, 200
SHORT = 100  # moves; a longer game's states are too large to keep one for each row of a table
PATH, LENGTH, KEY, PLAYER, OVER, COUNT, SEED, OUTCOMES = range(8)  # places in the mailbox
START, LOOK, OBSERVE, PICK = -1, -2, -3, -4  # requests; any other is a move
LIST = -1  # in place of a seed: list what chance can do


class Node(NamedTuple):
    """A state as plain numbers, so that it can be copied and saved."""

    history: Array  # all actions so far, chance's too
    length: int
    path: int  # a hash of the history
    key: int  # a hash of what it prints, the mover and the legal actions
    player: int


class Mailbox(NamedTuple):
    numbers: Array
    history: Array
    moves: Array
    score: Array  # and the chance of an outcome
    observation: Array


class Engine:
    """The Python side: answers requests about the node in the mailbox."""

    def __init__(self, game: Any, mailbox: Mailbox) -> None:
        self.game, self.mailbox, self.numbers = game, mailbox, mailbox.numbers.data
        self.history, self.states = mailbox.history.data, dict[int, Any]()
        self.branches: list[tuple[float, list[int]]] = []

    def state(self) -> Any:
        state = self.states.get(self.numbers[PATH])
        if state is None:
            state = self.states[self.numbers[PATH]] = self.game.new_initial_state()
            for action in self.history[: self.numbers[LENGTH]]:
                state.apply_action(action)
        return state

    def _apply(self, state: Any, action: int) -> None:
        state.apply_action(action)
        numbers = self.numbers
        self.history[numbers[LENGTH]] = action
        numbers[PATH], numbers[LENGTH] = hash((numbers[PATH], action)), numbers[LENGTH] + 1

    def _settle_chance(self, state: Any) -> None:
        rng = Random(self.numbers[SEED])
        while state.is_chance_node():
            luck, action = rng.random(), -1
            for action, chance in state.chance_outcomes():  # noqa: B007
                if (luck := luck - chance) < 0:
                    break
            self._apply(state, action)

    def _branches(self, state: Any) -> list[tuple[float, list[int]]]:
        """Each way in which chance can go on from a state. None of them, if there are too many."""
        found, waiting = list[tuple[float, list[int]]](), [(1.0, state, list[int]())]
        while waiting and len(found) + len(waiting) <= MOST_OUTCOMES:
            chance, state, actions = waiting.pop()
            if not state.is_chance_node():
                found.append((chance, actions))
                continue
            for action, share in reversed(state.chance_outcomes()):
                waiting.append((chance * share, state.child(action), [*actions, action]))
        return [] if waiting else found

    def answer(self, request: int) -> None:
        try:
            self._answer(request)
        except Exception as error:
            raise failure(str(self.game), error) from error

    def _answer(self, request: int) -> None:
        numbers = self.numbers
        if request == START:
            numbers[PATH] = numbers[LENGTH] = 0
        state = self.state()
        if request == OBSERVE:
            self.mailbox.observation[:] = state.observation_tensor(numbers[PLAYER])
            return
        if request != LOOK:
            before, mover, state = state.player_return(numbers[PLAYER]), numbers[PLAYER], state.clone()
            if request >= 0:
                self._apply(state, request)
            if numbers[SEED] == LIST:
                self.branches = [(chance, [request] * (request >= 0) + more) for chance, more in self._branches(state)]
                numbers[OUTCOMES], numbers[COUNT] = len(self.branches), 0
                return
            if request == PICK:
                self.mailbox.score[1], actions = self.branches[numbers[OUTCOMES]]
                for action in actions:
                    self._apply(state, action)
            elif state.is_chance_node():
                self._settle_chance(state)
            self.mailbox.score[0] = state.player_return(mover) - before
            if len(self.states) > KEPT_STATES:
                self.states.clear()
            self.states[numbers[PATH]] = state
        moves, player = state.legal_actions(), max(state.current_player(), 0)
        self.mailbox.moves[: len(moves)] = moves
        digest = hashlib.blake2b(f"{state}{player}{moves}".encode(), digest_size=8).digest()
        numbers[KEY], numbers[PLAYER] = int.from_bytes(digest, "little", signed=True), player
        numbers[OVER], numbers[COUNT] = not moves, len(moves)


@compiled
@dataclass(frozen=True)
class OpenSpiel(Game[Node]):
    """OpenSpiel's turn-based games of perfect information, by game.id."""

    name = "openspiel"
    calls_python = True
    id: str = setting()
    kwargs: dict[str, Any] = setting()

    @cached_property
    def original(self) -> Any:
        return load(self.id, self.kwargs)

    @cached_property
    def players(self) -> int:  # type: ignore[override]
        return int(self.original.num_players())

    @cached_property
    def move_count(self) -> int:  # type: ignore[override]
        return int(self.original.num_distinct_actions())

    @cached_property
    def max_steps(self) -> int:  # type: ignore[override]
        return int(min(self.original.max_game_length(), MOST_STEPS))

    @cached_property
    def has_chance(self) -> bool:
        return bool(self.original.get_type().chance_mode.name != "DETERMINISTIC")

    @cached_property
    def lists_chance(self) -> bool:
        return self.has_chance and self.original.max_chance_outcomes() <= MOST_OUTCOMES

    @cached_property
    def prints_all(self) -> bool:
        return prints_all(self.original)

    @cached_property
    def finite(self) -> bool:  # type: ignore[override]
        return self.prints_all or not self.has_chance

    @cached_property
    def tensor_size(self) -> int:
        return (
            int(self.original.observation_tensor_size()) if self.original.get_type().provides_observation_tensor else 0
        )

    @cached_property
    def mailbox(self) -> Mailbox:
        history = np.zeros(LONGEST_HISTORY if self.has_chance else 2 * self.max_steps + 1, np.int32)
        moves, observation = np.zeros(self.move_count, np.uint32), np.zeros(max(self.tensor_size, 1))
        return Mailbox(np.zeros(8, np.int64), history, moves, np.zeros(2), observation)

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.original, self.mailbox)

    @cached_property
    def ask(self) -> Callable[[int], None]:
        return self.engine.answer

    def _post(self, node: Node) -> None:
        numbers, history = self.mailbox.numbers, self.mailbox.history
        numbers[PATH], numbers[LENGTH], numbers[PLAYER], numbers[COUNT] = node.path, node.length, node.player, 0
        for place in range(node.length):
            history[place] = node.history[place]

    def _next_node(self, request: int, seed: int) -> Node:
        numbers, history = self.mailbox.numbers, np.zeros_like(self.mailbox.history)
        numbers[SEED] = seed
        call_python(self.ask, request)
        for place in range(numbers[LENGTH]):
            history[place] = self.mailbox.history[place]
        return Node(history, int(numbers[LENGTH]), int(numbers[PATH]), int(numbers[KEY]), int(numbers[PLAYER]))

    def start(self, rng: Random) -> Node:
        return self._next_node(START, rng.bits(63) if self.has_chance else 0)

    def step(self, node: Node, move: int, rng: Random) -> tuple[Node, float, bool]:
        self._post(node)
        after = self._next_node(move, rng.bits(63) if self.has_chance else 0)
        return after, self.mailbox.score[0], self.mailbox.numbers[OVER] != 0

    def outcomes(self, node: Node, move: int, rng: Random) -> list[tuple[float, Node, float, bool]]:
        """With START for a move, and a node before it, these are the starts."""
        numbers, score, count = self.mailbox.numbers, self.mailbox.score, 0
        if self.lists_chance:
            self._post(node)
            numbers[SEED] = LIST
            call_python(self.ask, move)
            count = numbers[OUTCOMES]
        found = []
        for outcome in range(max(count, 1)):
            self._post(node)
            numbers[OUTCOMES], score[1] = outcome, 1.0
            after = self._next_node(PICK if count else move, rng.bits(63) if self.has_chance and not count else 0)
            found.append((score[1], after, score[0], numbers[OVER] != 0))
        return found

    def starts(self, rng: Random) -> list[tuple[float, Node]]:
        nothing = Node(self.mailbox.history, 0, 0, 0, 0)
        return [(outcome[0], outcome[1]) for outcome in self.outcomes(nothing, START, rng)]

    def player(self, node: Node) -> int:
        return node.player

    def legal_moves(self, node: Node, out: Array) -> int:
        numbers = self.mailbox.numbers
        if numbers[PATH] != node.path or numbers[COUNT] == 0:  # as a rule, the last step has left them there
            self._post(node)
            call_python(self.ask, LOOK)
        for place in range(numbers[COUNT]):
            out[place] = self.mailbox.moves[place]
        return int(numbers[COUNT])

    def cut_off(self, node: Node) -> bool:
        return node.length > LONGEST_HISTORY - 200

    @property
    def observation(self) -> list[Number]:
        return [Number(f"tensor {place}", 0, 1, "open") for place in range(len(self.mailbox.observation))]

    def observe(self, node: Node) -> Array:
        if self.tensor_size:
            self._post(node)
            call_python(self.ask, OBSERVE)
        return self.mailbox.observation.copy()

    def key(self, node: Node) -> int:
        return node.key

    def position(self, node: Node) -> int:
        return node.key if self.prints_all else node.path

    def suggest(self) -> dict[str, Any]:
        if self.players == 2 and not self.has_chance:
            restarts = 0.5 if self.max_steps <= SHORT else 0
            return {"restarts": restarts, "opponent=self": {"learner.alpha": 1.0, "learner.final_alpha": None}}
        return {}

    def describe(self, node: Node) -> str:
        self._post(node)
        return "/".join(str(self.engine.state()).strip().splitlines())

    def parse(self, text: str) -> Node:
        node, example = self.example, "Type the actions played so far by their numbers, as in 4,0"
        if self.has_chance:
            raise BadInput(f"{self.id} has chance in it, so moves do not name a position.")
        for move in text.replace(",", " ").split():
            if move not in map(str, self.moves(node)):
                raise BadInput(f"In '{text}', {move} is not a legal action. {example}")
            node, _, over = self.step(node, int(move), Random(0))
            if over:
                raise BadInput(f"In '{text}' the game is over, so there are no moves.")
        return node

    def picture(self, node: Node) -> str:
        self._post(node)
        state = self.engine.state()
        names = [f"{move} = {state.action_to_string(node.player, move)}" for move in state.legal_actions()]
        return "\n".join([str(state).rstrip(), "", *(names if len(names) <= 9 else [])]).rstrip()
