"""The learner contract, and what a learner is shown."""

import math
from typing import Any, Generic, NamedTuple, TypeVar

from rlkit.basics.numbers import count_of, highest
from rlkit.basics.random import Random
from rlkit.compiler.marks import compiled
from rlkit.compiler.primitives import Array, items
from rlkit.contracts.encoder import Encoder
from rlkit.contracts.plugin import Plugin

Kept = TypeVar("Kept")


class View(NamedTuple):
    """A state as the player to move meets it."""

    state: Any
    player: int
    moves: Array  # the legal ones; none if the game is over
    columns: Array  # where each of them has its value in a table or a net's output
    rows: Any  # the state's rows in every `Table`


class Step(NamedTuple):
    """One move of the learner. Against a fixed opponent it lasts until the learner's next turn."""

    before: View
    move: int
    column: int
    reward: float
    score: float  # the game's own
    after: View
    discount: float  # the weight of `after`'s value: γ, or −γ if the other player moves there, or 0 if over
    over: bool
    last: bool  # the episode ends here, because the game is over or was cut off
    progress: float  # from 0 to 1 over the run's budget, for schedules
    activities: Array  # in a steered game, the analog output for each move
    policy: Any  # `policy.expected(learner, memory, view)` is the mean value of the move it would choose
    rng: Random
    result: Any = None  # the state, the score and `over` as the move itself left them, before any answer
    chances: Any = None  # if the learner has a policy of its own: the chance that it gave each of `before.moves`


@compiled
class Learner(Plugin, Generic[Kept]):
    """Values for moves, and how experience changes them. All that changes lives in its memory."""

    kind = "learner"
    game: Any  # these three are filled in by the trainer
    encoder: Encoder
    gamma: float
    trains = True  # False for a baseline, which can also be an opponent
    bootstraps = True  # its values build on the next state's, which `check` then tests
    uses_rows = True  # False for a net, which spares the keys and their memory
    analog = False  # True if `activity` may steer a game
    has_policy = False  # True if it has `chances` of its own. Its `values` may then be mere preferences

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.has_policy = cls.chances is not Learner.chances

    @property
    def has_values(self) -> bool:
        """Whether `state_value` is a return that it expects."""
        return (self.bootstraps and not self.has_policy) or type(self).state_value is not Learner.state_value

    @property
    def searches(self) -> bool:
        return not self.trains and "copyable" in self.needs

    @property
    def search_steps(self) -> float:
        """About how many steps of the game one call of `values` plays. A long search is compiled at once."""
        return math.inf if self.searches else 0

    def new_memory(self, rng: Random) -> Kept:
        """What an untrained agent knows: a `Table`, an array, a `Memory` of those, or lists and dicts."""
        return None  # type: ignore[return-value]

    def values(self, memory: Kept, view: View, out: Array) -> None:
        """Write the value of `view.moves[i]`, for the player to move, into `out[i]`. By default all are alike."""
        out[:] = 0.0

    def chances(self, memory: Kept, view: View, values: Array, out: Array) -> None:
        """Its policy: the chance that the trained agent plays each move. By default a best one, ties at random."""
        best, numbers = highest(values), items(values)
        ties = count_of(values, best)
        share = 1 / ties if ties else math.nan
        for place in range(len(values)):
            out[place] = share * (numbers[place] == best)

    def state_value(self, memory: Kept, view: View, values: Array) -> float:
        """What it expects of a state in which its moves have these `values`."""
        return highest(values)

    def learn(self, memory: Kept, step: Step) -> None:
        """Change the memory after one step. All that it needs to know is in the memory and the step."""

    def activity(self, drive: float) -> float:
        """An analog learner's output, from −1 to 1, for a value with the exploration's noise on it."""
        return drive

    def weights(self, memory: Kept) -> Array | None:
        """For people to look at: a weight for each feature (row) and move (column), if it has such."""
        return None


class Search(Learner[Any]):
    """Looks ahead on top of a trained agent, which becomes its memory's `guide`: see `Agent.values_in`."""

    kind = "search"
    trains = False
    needs = {"copyable": "states that can be copied"}
