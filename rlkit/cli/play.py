"""`rlkit play DIR`."""

import secrets
from collections.abc import Callable

from rich.console import Console

from rlkit.cli.arguments import Parser
from rlkit.cli.moves import ARROWS, arrow_moves, meant_by, typed_move
from rlkit.cli.saved import opened
from rlkit.cli.screen import console
from rlkit.display.legends import shaped_reward, value_legend
from rlkit.display.move_values import MoveValues, move_values_in, noun_of
from rlkit.display.pictures.panel import panel
from rlkit.display.playback import Frame, Playback, luck_of
from rlkit.errors import BadInput
from rlkit.storage.stored_config import PLAYING

MOST_NAMED = 16


def _show(episode: Playback, out: Console, legend: Callable[[bool], list[str]] | None) -> None:
    """With a `legend`, the agent's values are shown too."""
    values = move_values_in(episode.agent, episode.state) if legend else MoveValues([])
    status = episode.progress() if episode.game.players == 1 and episode.goes_on else ""
    out.print(panel(Frame(episode.game.picture(episode.state), values, status=status), out))
    for line in legend(values.has_truth) if legend else ():
        out.print(line, style="dim")


def _ask(episode: Playback, out: Console, hint: Callable[[], None]) -> int | None:
    """A legal move, or None to leave."""
    moves: dict[str, int] = {episode.game.move_name(move): move for move in episode.game.moves(episode.state)}
    names, arrows = list(moves), arrow_moves(episode.game)
    shown = [name + "".join(f" {ARROWS[way]}" for way in arrows if arrows[way] == name) for name in names]
    listed = ", ".join(shown if len(shown) <= MOST_NAMED else [*shown[: MOST_NAMED - 2], "…", shown[-1]])
    out.print(f"Moves: {listed}", style="dim")
    while (text := typed_move(arrows)) is not None:
        if len(meant := meant_by(text, names)) == 1:
            return moves[meant[0]]
        if text == "?":
            hint()
        elif meant:
            out.print(f"'{text}' could be {' or '.join(meant[:MOST_NAMED])}. Type more of it.")
        else:
            out.print(f"{text!r} is no legal move here. Type ? for a hint, q to leave, or one of:\n{listed}")
    return None


def run(argv: list[str]) -> None:
    parser = Parser("play").with_folder()
    parser.add_argument("--second", action="store_true")
    parser.add_argument("--hints", action="store_true")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    options, out = parser.parse_intermixed_args(argv), console()
    with opened(options.folder, options.words, PLAYING) as saved:
        game = saved.examined.learner.game
        if options.second and game.players == 1:
            raise BadInput("--second needs a game for two players, and this one is for one.")
        episode = Playback(saved.examined, int(options.second), luck_of(options.seed))
        noun = noun_of(saved.examined.learner)
        seat = "You play the game yourself" if game.players == 1 else "You move first (--second to swap)"
        out.print(f"{'You move second' if options.second else seat}. Type ? for the agent's {noun}s, q to leave.\n")
        untold = [True]

        def legend(has_truth: bool) -> list[str]:
            """Only the first time."""
            return value_legend(saved.examined, has_truth, shaped_reward(saved)) if untold and untold.pop() else []

        while episode.goes_on:
            if not episode.own_turn:
                played = episode.play().move
                out.print(f"\nThe agent plays {game.move_name(played or 0)}.", style="bold")
                continue
            _show(episode, out, legend if options.hints else None)
            if (move := _ask(episode, out, lambda: _show(episode, out, legend))) is None:
                return
            episode.play(move)
        _show(episode, out, None)
        out.print(episode.result("You win.", "The agent wins."), style="bold")
