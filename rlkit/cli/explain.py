"""`rlkit explain DIR`."""

import itertools
import sys
import time
from collections.abc import Iterator

from rich.text import Text

from rlkit.cli.arguments import Parser
from rlkit.cli.saved import answer, opened, positive
from rlkit.cli.screen import console
from rlkit.display.explanation import Explanation, explanations
from rlkit.display.figures import counted
from rlkit.display.pictures.panel import panel
from rlkit.errors import BadInput
from rlkit.runs.commands import reproducing
from rlkit.runs.run import Run

UNATTENDED = 10  # steps to show when nobody is there to press Enter
STILL = 3  # steps without a change after which it says why
BRIEF = 100  # steps
MOST_SKIPPED, PATIENCE = 5000, 5  # steps and seconds, in search of a change
PROMPT = "Enter for the next step, c for the next change, q to leave: "


def _why_still(saved: Run) -> str:
    if saved.own["steps"] <= BRIEF:
        return "Nothing changes until a reward differs from what the agent expects."
    brief = saved.setup.altered(steps=BRIEF, episodes=None, overtime=0, seed=saved.seed, seeds=1, log_episodes=0)
    return (
        "These steps change nothing: the values have settled, the learning rate has\n"
        f"faded to 0, or no reward came. To see more, explain a briefly trained run:\n  {reproducing(brief)}"
    )


def _next_change(steps: Iterator[Explanation]) -> tuple[int, Explanation]:
    """How many steps it has passed over, and the one after them. That changes nothing either if the search gave up."""
    deadline = time.monotonic() + PATIENCE
    return next(
        (passed, step)
        for passed, step in enumerate(steps)
        if step.changed or passed == MOST_SKIPPED or time.monotonic() > deadline
    )


def run(argv: list[str]) -> None:
    parser = Parser("explain").with_folder()
    parser.add_argument("--steps", type=positive(int))
    parser.add_argument("--changes", action="store_true")
    options, out = parser.parse_intermixed_args(argv), console()
    asks = sys.stdin.isatty() and sys.stdout.isatty() and not options.steps
    with opened(options.folder, options.words) as saved:
        if not saved.setup.classes["learner"].trains:
            name = saved.config["learner"]["name"]
            raise BadInput(f"learner={name} does not learn, so it has no update. `rlkit inspect` shows its values.")
        steps, still, skips = explanations(saved), 0, options.changes
        for number in itertools.count(1) if asks else range(1, 1 + (options.steps or UNATTENDED)):
            passed, (title, frame, lines, changed) = _next_change(steps) if skips else (0, next(steps))
            still += not changed
            if still == number == STILL or (skips and not changed):
                lines += ["", *_why_still(saved).splitlines()]
            out.print(title + f", after {counted(passed, 'step')} without a change" * bool(passed), style="bold")
            rows = sum(len(Text(line).wrap(out, out.width)) for line in lines)
            out.print(panel(frame, out, spare_lines=rows + 5))
            for line in (*lines, ""):
                out.print(line, soft_wrap=line.startswith("  "))
            said = answer(PROMPT) if asks else ""
            if said is None or (skips and not changed and not asks):
                break
            skips = options.changes or said.lower() == "c"
