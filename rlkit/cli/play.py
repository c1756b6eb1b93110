"""`rlkit play DIR`."""

import secrets

from rich.console import Console

from rlkit.cli.arguments import Parser
from rlkit.cli.saved import answer, opened
from rlkit.cli.screen import console
from rlkit.display.move_values import MoveValues, move_values_in, noun_of
from rlkit.display.pictures.panel import panel
from rlkit.display.playback import Frame, Playback, luck_of
from rlkit.errors import BadInput
from rlkit.storage.stored_config import PLAYING

MOST_NAMED = 16


def _show(episode: Playback, out: Console, hints: bool) -> None:
    values = move_values_in(episode.agent, episode.state) if hints else MoveValues([])
    status = episode.progress() if episode.game.players == 1 and episode.goes_on else ""
    out.print(panel(Frame(episode.game.picture(episode.state), values, status=status), out))


def _ask(episode: Playback, out: Console) -> int | None:
    """A legal move, or None to leave."""
    moves: dict[str, int] = {episode.game.move_name(move): move for move in episode.game.moves(episode.state)}
    names = list(moves)
    listed = ", ".join(names if len(names) <= MOST_NAMED else [*names[: MOST_NAMED - 2], "…", names[-1]])
    out.print(f"Moves: {listed}", style="dim")
    while (text := answer("Your move: ")) is not None:
        if text in moves or text.lower() in moves:
            return moves[text if text in moves else text.lower()]
        if text == "?":
            _show(episode, out, hints=True)
        else:
            out.print(f"'{text}' is no legal move here. Type ? for a hint, q to leave, or one of:\n{listed}")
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
        while episode.goes_on:
            if not episode.own_turn:
                played = episode.play().move
                out.print(f"\nThe agent plays {game.move_name(played or 0)}.", style="bold")
                continue
            _show(episode, out, options.hints)
            if (move := _ask(episode, out)) is None:
                return
            episode.play(move)
        _show(episode, out, hints=False)
        out.print(episode.result("You win.", "The agent wins."), style="bold")
