"""The game contract."""

from collections.abc import Mapping, Sequence
from typing import Any

from rlkit.basics.random import Random, digest
from rlkit.compiler.primitives import Array, conformed
from rlkit.contracts.encoder import key_text
from rlkit.contracts.game_tools import GameTools, State
from rlkit.contracts.observation import Number
from rlkit.contracts.picture import Picture


class Share(str):
    """The meaning of a metric that lies between 0 and 1, and is shown as a percentage."""


class Game(GameTools[State]):
    """The rules, as functions of a state that they never change.

    A game gives `move_count`, `observation`, `start` and `step`. All the rest is optional.
    """

    kind = "game"
    move_count: int  # moves are numbered from 0
    players = 1  # or 2, in which case one's gain is the other's loss
    max_steps = 1000  # an episode is cut off after this many moves
    continuing = False  # it never ends: max_steps count as an episode, and nothing is reset
    steered = False  # `steer` uses the learner's analog output
    copyable = True  # any earlier state can be played on from, as search and solving need
    noisy_scores = False  # `outcomes` lists the mean of each score, and `step` adds noise to it
    finite = True  # False spares the attempt to list all its positions

    @property
    def observation(self) -> Sequence[Number]:
        """The name and the bounds of each number that `observe` gives."""
        raise NotImplementedError(f"{type(self).__name__} needs an `observation`")

    def draw_once(self, rng: Random) -> Any:
        """Numbers or arrays that are drawn once for each seed, as a bandit's arms are. `self.drawn` holds them."""
        return None

    def start(self, rng: Random) -> State:
        raise NotImplementedError(f"{type(self).__name__} needs a `start` method")

    def step(self, state: State, move: int, rng: Random) -> tuple[State, float, bool]:
        """The next state, the score of the player who moved, and whether the game is over."""
        raise NotImplementedError(f"{type(self).__name__} needs a `step` method")

    def steer(self, state: State, move: int, activities: Array, rng: Random) -> tuple[State, float, bool]:
        """`step` for a `steered` game, which also gets an activity from −1 to 1 for each move."""
        return self.step(state, move, rng)

    def player(self, state: State) -> int:
        """Whose turn it is: 0 or 1."""
        return 0

    def is_legal(self, state: State, move: int) -> bool:
        return True

    def legal_moves(self, state: State, out: Array) -> int:
        """Write the legal moves into `out` and return how many there are."""
        count = 0
        for move in range(self.move_count):
            out[count] = move
            count += 1 if self.is_legal(state, move) else 0
        return count

    def cut_off(self, state: State) -> bool:
        """Whether the episode stops here although the game is not over, apart from `max_steps`."""
        return False

    def observe(self, state: State) -> Any:
        """The numbers that the player to move sees: a tuple, a list or an array."""
        return state

    def key(self, state: State) -> int:
        """The observation as one 64-bit number. Override it if the state holds such a number anyway."""
        return self.bounds.key(self.observe(state))

    # For search and exact grading.

    def position(self, state: State) -> int:
        """A 64-bit number that two states share only if the player to move has the same future in both."""
        return digest(conformed(state, self._types))

    def starts(self, rng: Random) -> list[tuple[float, State]]:
        """Every start state with its chance. A game whose `start` uses `rng` lists them to be solved."""
        return [(1.0, self.start(rng))]

    def outcomes(self, state: State, move: int, rng: Random) -> list[tuple[float, State, float, bool]]:
        """Every result of `step`, each after its chance. A game whose `step` uses `rng` may list them."""
        after, score, over = self.step(state, move, rng)
        return [(1.0, after, score, over)]

    def estimate(self, state: State) -> float:
        """A guess at the value for the player to move, where a search has to stop."""
        return 0.0

    # For a game that has a `board_shape = (rows, columns)`, with a `cell_kinds` if that is not 3.

    def cells(self, state: State) -> Any:
        """A small whole number from 0 for each cell of the board, row by row."""
        raise NotImplementedError(f"{type(self).__name__} has a `board_shape`, so it needs a `cells` method")

    def symmetric_boards(self, board: Array) -> list[Array]:
        """The turned and mirrored copies of a two-dimensional array under which the rules stay the same."""
        return []

    # For the verdict.

    @property
    def goal(self) -> Mapping[str, float]:
        """The least of each metric that counts as success. The first one is the score that sweeps rank by."""
        return {}

    def tally(self, before: State, after: State, score: float) -> tuple[float, ...]:
        """Things to count in a step, for `metrics`."""
        return (0.0,)

    def metrics(self, tallies: Sequence[float]) -> dict[str, float]:
        """The game's own metrics, from the mean sum of each tally in an episode."""
        return {}

    # For people.

    metric_meanings: Mapping[str, str] = {}  # a few words for each of its `metrics`
    score_meaning = ""  # such as "a win scores 1, and a loss −1"
    arrow_keys: Mapping[str, str] = {}  # the move's name for "up", "down", "left" or "right", where that differs

    def remark_on(self, metrics: Mapping[str, float]) -> str:
        """A sentence to head the verdict, if these metrics show something that the score does not."""
        return ""

    def why_over(self, state: State, score: float) -> str:
        """What has ended the game in this state, where the last step had this score."""
        return ""

    def picture(self, state: State) -> Picture:
        return "\n".join(f"{number.name}: {value:g}" for number, value in zip(self.observation, self.observe(state)))

    def move_name(self, move: int) -> str:
        return str(move)

    def describe(self, state: State) -> str:
        """The state in one line, for a row of the table. If it can, it is what `parse` takes."""
        return key_text(self.observe(state))

    def parse(self, text: str) -> State:
        """The state that a person means by `text`. Without this method, they type its fields or its observation."""
        raise NotImplementedError


def wording_of(game: Any) -> dict[str, Any]:
    """A game's words, or its class's, as a result stores them."""
    said = {name: getattr(game, name, None) for name in ("metric_meanings", "score_meaning")}
    meanings = said["metric_meanings"] if isinstance(said["metric_meanings"], Mapping) else {}
    return {
        "players": 2 if getattr(game, "players", 1) == 2 else 1,
        "score": said["score_meaning"] if isinstance(said["score_meaning"], str) else "",
        "metrics": {str(name): str(meaning) for name, meaning in meanings.items()},
        "shares": [name for name, meaning in meanings.items() if isinstance(meaning, Share)],
    }
