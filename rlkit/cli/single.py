"""One run in the terminal: its progress, and its verdict."""

import statistics
from collections.abc import Callable

from hydra.core.utils import run_job
from hydra.types import HydraContext, RunMode
from rich.padding import Padding
from rich.table import Table

from rlkit.cli.screen import console, progress_bar
from rlkit.config.request import Request, callbacks_of, escaped
from rlkit.config.text_files import user_path
from rlkit.display.extra import has_report_extra
from rlkit.display.verdict import live_score, verdict
from rlkit.runs.batch import Watcher
from rlkit.runs.commands import SHOWN_WITH, code_words, command
from rlkit.runs.run import Run, score_name
from rlkit.runs.trainer import train_run
from rlkit.storage.folder import new_folder


def watched(work: Callable[[Watcher], Run]) -> float:
    """Returns the mean score."""
    with progress_bar("Training") as update:
        run = work(lambda share, session: update(completed=share, note=live_score(session)))
    show(run)
    return statistics.fmean(each["metrics"][score_name(run.result)] for each in run.runs)


def train(request: Request) -> None:
    setup = request.setup()
    out = request.folder(setup, request.pairs)
    name = "_".join(setup.config[kind]["name"] for kind in ("game", "learner"))
    path = user_path(out) if out else new_folder(name)

    def task(_config: object = None) -> float:
        return watched(lambda watcher: train_run(setup, path, watcher))

    if not request.master.hydra.callbacks:
        task()
        return
    config = request.full(setup.config, request.pairs)
    config.hydra.mode, config.hydra.run.dir = RunMode.RUN, escaped(path)
    callbacks = callbacks_of(config)
    callbacks.on_run_start(config=config, config_name="config")
    done = run_job(task, config, "hydra.run.dir", None, HydraContext(None, callbacks), configure_logging=False)  # type: ignore[arg-type]
    callbacks.on_run_end(config=config, config_name="config", job_return=done)
    _ = done.return_value  # raises what the run has raised


def show(run: Run) -> None:
    out, said = console(), verdict(run)
    is_plain = bool(run.own["steps"]) and not run.result["compiled"]
    out.print(f"{said.title}: {said.effort}{' (plain Python)' * is_plain}")
    for line in said.recipe:
        out.print(Padding(line, (0, 0, 0, 2), expand=False), style="dim")
    out.print()
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column(no_wrap=True)
    table.add_column(justify="right", style="bold", no_wrap=True)
    table.add_column(style="dim")
    for row in said.figures:
        table.add_row(*row)
    out.print(table)
    out.print(f"{said.basis}\n")
    out.print(said.headline, style="bold green" if said.is_praise else "bold")  # last, so that it never scrolls away
    for note in said.notes:
        out.print(note)
    out.print(f"\nSaved in {run.folder}. Next, try:", soft_wrap=True)
    steps = ["play" if run.players == 2 else "watch", "inspect"]
    for step in steps + ["report"] * has_report_extra():
        out.print(f"  {command(step, run.folder, *code_words(run.config, SHOWN_WITH))}", soft_wrap=True)
    if run.result["goal"] and not said.success and run.runs[0]["steps"]:
        longer = 5 * max(each["steps"] for each in run.runs)
        out.print(f"  {command('resume', run.folder, f'steps={longer}', *code_words(run.config))}", soft_wrap=True)
