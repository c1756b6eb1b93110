"""Episodes to look at, played one move at a time and only ever forwards."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from rlkit.basics.numbers import pick
from rlkit.basics.random import Random
from rlkit.compiler.primitives import Array
from rlkit.contracts.learner import View
from rlkit.contracts.picture import Picture, Scene
from rlkit.contracts.reward import Reward
from rlkit.display.figures import counted
from rlkit.display.move_values import MoveValues, move_values, values_in
from rlkit.play.agent import Agent
from rlkit.play.match import Match

STREAM = 6  # of random numbers; training and grading have others
STORED_STEPS = 400  # of an episode in a report or a GIF
SHORT = 200  # steps; episodes that cannot be longer are shown several in a row


class Frame(NamedTuple):
    picture: Picture
    values: MoveValues
    move: int | None = None  # the one that is played next
    status: str = ""
    own_turn: bool = True


def luck_of(seed: int) -> int:
    return Random(seed, STREAM).state


class Playback:
    """`luck` is the state of its random numbers. `score` is that of the player in `seat`."""

    def __init__(self, agent: Agent, seat: int, luck: int, opening: tuple[int, int] = (0, 0)) -> None:
        self.agent, self.game, self.seat = agent, agent.learner.game, seat
        self.match = Match(self.game, Reward(), Random(0), False)
        self.match.open_with(*opening)
        self.match.rng.state = luck
        self.state, _, _, self.over = self.match.begin(seat)
        self.score, self.last_score, self.is_circling = self.match.score, 0.0, False
        self._passed: dict[int, float] = {}  # the score at each position since chance or a person last had a say

    @property
    def goes_on(self) -> bool:
        return not (self.over or self.is_circling or self.match.is_cut_off(self.state))

    @property
    def own_turn(self) -> bool:
        return bool(self.game.player(self.state) == self.seat)

    def play(self, move: int | None = None, with_truth: bool = False) -> Frame:
        """Play a legal move, or else one by the agent's policy. Returns the moment before it."""
        picture, own_turn, status = self.game.picture(self.state), self.own_turn, self.progress()
        view, values, played = self.step(move)
        return Frame(picture, move_values(self.agent, view, values, with_truth), played, status, own_turn)

    def step(self, move: int | None = None) -> tuple[View, Array, int]:
        """The same without a picture. Returns where it moved, with those values, and the move."""
        view, own_turn = self.agent.look(self.state, 0, False), self.own_turn
        values = values_in(self.agent, view)
        chances = self.agent.chances(view, values) if move is None else None
        choice = view.moves.tolist().index(move) if chances is None else pick(chances, self.match.rng)
        activities, luck = self.agent.activities(view, values, choice, analog=move is None), self.match.rng.state
        self.state, _, score, self.over = self.match.moved(self.state, played := int(view.moves[choice]), activities)
        self.score, self.last_score = self.score + (score if own_turn else -score), score
        self._watch_for_circles(chances is not None and chances[choice] == 1 and luck == self.match.rng.state)
        return view, values, played

    def _watch_for_circles(self, was_certain: bool) -> None:
        """A round that nothing can break, and that scores nothing. A car that laps is not going in circles."""
        if not was_certain:
            self._passed.clear()
        if self.game.copyable and self.game.players == 1 and not self.over:
            position = self.game.position(self.state)
            self.is_circling = self._passed.get(position, -math.inf) >= self.score
            self._passed[position] = self.score

    def progress(self) -> str:
        if self.game.players == 2:
            return f"move {self.match.length + 1}"
        return f"step {self.match.length:,}, score {self.score:g}"

    def result(self, winner: str, loser: str) -> str:
        """How it ended. The two words are for a win and a loss of the player in `seat`."""
        if self.game.players == 2 and self.over:
            return winner if self.score > 0 else loser if self.score < 0 else "A draw."
        if self.over:
            why = self.game.why_over(self.state, self.last_score)
        elif self.is_circling:
            why = "it goes round in circles"
        else:
            why = "the game allows no more steps" if self.match.is_cut_off(self.state) else "the replay ends here"
        ending = f"{'Over' if self.over else 'Stopped'} after {counted(self.match.length, 'step')}"
        return f"{ending} with a score of {self.score:g}{f': {why}' * bool(why)}."


def usual_episodes(agent: Agent) -> int:
    return 3 if agent.learner.game.max_steps <= SHORT else 1


def frames(agent: Agent, seed: int, episodes: int, most_steps: int, with_truth: bool = False) -> Iterator[Frame]:
    """The agent's play; with two players, against a random one and from each seat in turn."""
    game = agent.learner.game
    for number in range(episodes):
        episode = Playback(agent, number % game.players, luck_of(seed + number))
        while episode.goes_on and episode.match.length < most_steps:
            moves = [] if episode.own_turn else game.moves(episode.state)
            frame = episode.play(moves[episode.match.rng.below(len(moves))] if moves else None, with_truth)
            mover = "" if game.players == 1 else ": the agent" if frame.own_turn else ": a random player"
            yield frame._replace(status=frame.status + mover)
        result = episode.result("The agent wins.", "The random player wins.")
        yield Frame(game.picture(episode.state), MoveValues([]), status=result)


def duel_frames(players: dict[str, Agent], seat: int, luck: int, opening: tuple[int, int]) -> Iterator[Frame]:
    """One game between two named players, of whom the first has this seat."""
    (one, first), (other, second) = players.items()
    episode = Playback(first, seat, luck, opening)
    while episode.goes_on and episode.match.length < STORED_STEPS:
        name, episode.agent = (one, first) if episode.own_turn else (other, second)
        frame = episode.play()
        yield frame._replace(status=f"{frame.status}: {name}")
    yield Frame(
        episode.game.picture(episode.state), MoveValues([]), status=episode.result(f"{one} wins.", f"{other} wins.")
    )


def pace(picture: Picture, players: int) -> float:
    """Steps a second that the eye can follow."""
    return 1 if players == 2 else 12 if isinstance(picture, Scene) else 5
