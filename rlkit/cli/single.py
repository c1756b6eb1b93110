"""One run in the terminal: its progress, and its verdict."""

from collections.abc import Callable

from rich.table import Table

from rlkit.cli.screen import console, progress_bar
from rlkit.display.extra import has_report_extra
from rlkit.display.verdict import as_certain, verdict
from rlkit.grading.intervals import Estimate
from rlkit.runs.batch import Watcher
from rlkit.runs.commands import command
from rlkit.runs.run import Run
from rlkit.training.session import Session


def live_score(session: Session | None) -> str:
    if not session or not session.curve:
        return ""
    point = session.curve[-1]
    score = next((name for name in session.grader.goal if name in point), "return")
    value = Estimate(point[score], point.get(f"{score}_low"), point.get(f"{score}_high"))
    return f"{score} {as_certain(score, value)} after {session.loop.steps:,} steps"


def watched(work: Callable[[Watcher], Run]) -> None:
    with progress_bar("Training") as update:
        run = work(lambda share, session: update(completed=share, note=live_score(session)))
    show(run)


def show(run: Run) -> None:
    out, said = console(), verdict(run)
    out.print(f"{said.title}: {said.effort}{'' if run.result['compiled'] else ' (plain Python)'}\n")
    out.print(said.headline, style="bold green" if said.success else "bold")
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column(no_wrap=True)
    table.add_column(justify="right", style="bold", no_wrap=True)
    table.add_column(style="dim")
    for line in said.figures:
        table.add_row(*line)
    out.print(table)
    out.print(f"{said.basis}\n")
    out.print(f"Saved in {run.folder}. Next, try:", soft_wrap=True)
    steps = ["play" if run.setup.game.players == 2 else "watch", "inspect"]
    for step in steps + ["report"] * has_report_extra():
        out.print(f"  {command(step, run.folder)}", soft_wrap=True)
    if run.result["goal"] and not said.success and run.runs[0]["steps"]:
        longer = 5 * max(each["steps"] for each in run.runs)
        out.print(f"  {command('resume', run.folder, f'steps={longer}')}", soft_wrap=True)
