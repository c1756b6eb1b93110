"""A sweep in the terminal: its progress, and its table."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rlkit.cli.arguments import unsafe
from rlkit.cli.screen import console, progress_bar
from rlkit.cli.sweep_picture import print_picture
from rlkit.cli.tables import print_table
from rlkit.config.registry import KINDS
from rlkit.config.user_files import names_file
from rlkit.display.answer import answer_of
from rlkit.display.comparison import MOST_BARS
from rlkit.display.ranking import legend, ranking, settings_of
from rlkit.display.verdict import live_score
from rlkit.errors import Interrupted, RlkitError
from rlkit.runs.batch import Watcher
from rlkit.runs.commands import command
from rlkit.sweeps.plan import FAILURE, Job, Plan
from rlkit.sweeps.summary import Summary


def _to_go_on(path: Path, plan: Plan) -> str:
    files = [f"{kind}={','.join(own)}" for kind in KINDS if (own := [*filter(names_file, plan.names(kind))])]
    return command("resume", path, *(files if plan.proposing is None else unsafe(plan.proposing)))


@contextmanager
def observed(path: Path, plan: Plan, jobs: list[Job]) -> Iterator[Watcher]:
    is_open = plan.proposing is not None
    count = "Its sweeper proposes the" if is_open else f"{len(jobs):,}"
    print(f"{count} job{'s' * (len(jobs) != 1)}, in {path}", file=sys.stderr)

    def stamp(job: Job) -> list[float]:
        files = (path / job.folder / name for name in ("result.json", FAILURE))
        return [file.stat().st_mtime for file in files if file.exists()]

    waiting, current = [(job, stamp(job)) for job in jobs], dict[str, Any](share=0.0, note="")

    def poll() -> dict[str, Any]:
        """The folders tell how far the jobs are, wherever they run."""
        waiting[:200] = [(job, before) for job, before in waiting[:200] if stamp(job) in ([], before)]
        done = len(jobs) - len(waiting)
        note = "" if is_open else f"{done}/{len(jobs)} {current['note']}"
        return {"completed": (done + current["share"]) / max(len(jobs), 1), "note": note}

    try:
        with progress_bar("Sweeping", poll):
            yield lambda share, session: current.update(share=share % 1, note=live_score(session))
    except KeyboardInterrupt:
        raise Interrupted(f"Interrupted. To go on: {_to_go_on(path, plan)}") from None


def show(summary: Summary) -> None:
    path, out = summary.path, console()
    if summary.plan.question:
        out.print(summary.plan.question.strip(), style="bold")
    if summary.ranked:
        headings, lines = ranking(summary)
        print_table(out, headings, lines, range(2, 2 + len(summary.varied)))
        out.print("\n".join(["", *legend(summary), *summary.notes]), style="dim")
        for game, rows in summary.groups.items() if len(summary.ranked) <= MOST_BARS else ():
            print_picture(out, summary, game, rows)
        out.print(f"\n{answer_of(summary)}", style="bold")
    for row in summary.others:
        if row.status == "skipped":
            out.print(f"Skipped job {row.folder} ({settings_of(row)}): {row.reason}")
    if summary.plan.proposing is not None:
        out.print(f"The sweeper has more jobs to propose. To go on: {_to_go_on(path, summary.plan)}", soft_wrap=True)
    out.print(f"\nSaved in {path / 'summary.csv'}. Next, try:\n  {command('report', path)}", soft_wrap=True)
    if failed := [row for row in summary.others if row.status != "skipped"]:
        causes = "".join(f"Job {row.folder} ({settings_of(row)}) {row.status}: {row.reason}\n" for row in failed)
        raise RlkitError(
            f"{causes}Each failed job's folder has {FAILURE}. To try them again: {_to_go_on(path, summary.plan)}"
        )
