"""`rlkit explain DIR`."""

import itertools
import sys

from rlkit.cli.arguments import Parser
from rlkit.cli.saved import answer, opened, positive
from rlkit.cli.screen import console
from rlkit.display.explanation import explanations
from rlkit.display.pictures.panel import panel
from rlkit.errors import BadInput
from rlkit.runs.commands import reproducing
from rlkit.runs.run import Run

UNATTENDED = 10  # steps to show when nobody is there to press Enter
STILL = 3  # steps without a change after which it says why
BRIEF = 100  # steps


def _why_still(saved: Run) -> str:
    if saved.own["steps"] <= BRIEF:
        return "Nothing changes until a reward differs from what the agent expects."
    brief = saved.setup.altered(steps=BRIEF, episodes=None, overtime=0, seed=saved.seed, seeds=1, log_episodes=0)
    return (
        "These steps change nothing: the values have settled, the learning rate has\n"
        f"faded to 0, or no reward came. To see more, explain a briefly trained run:\n  {reproducing(brief)}"
    )


def run(argv: list[str]) -> None:
    parser = Parser("explain").with_folder()
    parser.add_argument("--steps", type=positive(int))
    options, out = parser.parse_intermixed_args(argv), console()
    asks = sys.stdin.isatty() and sys.stdout.isatty() and not options.steps
    with opened(options.folder, options.words) as saved:
        if not saved.setup.classes["learner"].trains:
            name = saved.config["learner"]["name"]
            raise BadInput(f"learner={name} does not learn, so it has no update. `rlkit inspect` shows its values.")
        steps, still = explanations(saved), 0
        for number in itertools.count(1) if asks else range(1, 1 + (options.steps or UNATTENDED)):
            title, frame, lines, changed = next(steps)
            still += not changed
            if still == number == STILL:
                lines += ["", *_why_still(saved).splitlines()]
            out.print(title, style="bold")
            out.print(panel(frame, out, spare_lines=len(lines) + 4))
            out.print(*lines, "", sep="\n", soft_wrap=True)
            if asks and answer("Enter for the next step, q to leave: ") is None:
                break
