"""`rlkit watch DIR`."""

import time
from collections.abc import Iterable
from pathlib import Path

from rich.console import Group
from rich.live import Live
from rich.text import Text

from rlkit.cli.arguments import Parser
from rlkit.cli.saved import opened, positive
from rlkit.cli.screen import console
from rlkit.config.text_files import user_path
from rlkit.display.extra import require_report_extra
from rlkit.display.pictures.panel import panel
from rlkit.display.playback import STORED_STEPS, Frame, frames, pace, usual_episodes
from rlkit.display.verdict import title_of
from rlkit.runs.run import Run
from rlkit.storage.folder import require_exportable
from rlkit.storage.stored_config import PLAYING

MOST_STEPS = 10_000  # of an episode
PAUSE = 8  # at the end of an episode, in steps
LONGEST_PAUSE = 1.5  # seconds


def _animate(shown: Iterable[Frame], title: str, players: int, speed: float | None) -> None:
    out, due = console(), 0.0
    with Live(console=out, auto_refresh=False) as live:
        for frame in shown:
            screen = Group(Text(f"{title}\n", "bold"), panel(frame, out))
            time.sleep(max(0.0, due - time.monotonic()))
            live.update(screen, refresh=True)
            step = 1 / (speed or pace(frame.picture, players))
            due = time.monotonic() + (min(PAUSE * step, LONGEST_PAUSE) if frame.move is None else step)


def _summarise(shown: Iterable[Frame], title: str) -> None:
    """A file or a pipe gets the first frame, and the last of each episode."""
    out = console()
    for number, frame in enumerate(shown):
        if number == 0 or frame.move is None:
            out.print("" if number else title, panel(frame, out), sep="\n")


def show(run: Run, gif: Path | None, episodes: int | None, steps: int | None, speed: float | None, seed: int) -> int:
    """Returns how many frames a GIF has got."""
    if gif:
        require_report_extra("A GIF")
        require_exportable(gif)
    agent = run.examined
    shown = frames(agent, seed, episodes or usual_episodes(agent), steps or (STORED_STEPS if gif else MOST_STEPS))
    if gif:
        from rlkit.display.pictures.gif import write_gif

        write_gif(gif, reel := list(shown), speed or pace(reel[0].picture, run.players))
        return len(reel)
    if console().is_terminal:
        _animate(shown, f"{title_of(run)} (Ctrl-C stops)", run.players, speed)
    else:
        _summarise(shown, title_of(run))
    return 0


def run(argv: list[str]) -> None:
    parser = Parser("watch").with_folder()
    parser.add_argument("--gif", type=user_path)
    parser.add_argument("--episodes", type=positive(int))
    parser.add_argument("--steps", type=positive(int))
    parser.add_argument("--speed", type=positive(float))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_intermixed_args(argv)
    with opened(options.folder, options.words, PLAYING) as saved:
        if count := show(saved, options.gif, options.episodes, options.steps, options.speed, options.seed):
            print(f"Saved {count:,} frames in {options.gif}")
