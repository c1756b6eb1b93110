"""A sweep in the terminal: its progress, and its table."""

import sys
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from rich import box
from rich.table import Table

from rlkit.cli.screen import console, progress_bar
from rlkit.cli.single import live_score
from rlkit.config.compose import Composer
from rlkit.config.overrides import Word
from rlkit.config.text_files import user_path
from rlkit.display.ranking import legend, ranking, settings_of
from rlkit.errors import Interrupted, RlkitError
from rlkit.runs.batch import Watcher
from rlkit.runs.commands import command
from rlkit.storage.folder import RunFolder, locked, new_folder, require_no_jobs, require_unused
from rlkit.sweeps import launch
from rlkit.sweeps.jobs import FAILURE, Worker
from rlkit.sweeps.plan import Job, Plan, label, plan, with_experiment
from rlkit.sweeps.summary import Summary


def start(words: list[Word], master: DictConfig, composer: Composer, config_dir: Path | None) -> None:
    print("Planning the sweep.", file=sys.stderr)
    if not launch.is_grid(master):
        _optimise(words, master, composer, config_dir)
        return
    planned, first = plan(with_experiment(words, master), composer)
    name = next((str(word.values[0]) for word in words if word.key == "experiment"), "sweep")
    path = user_path(first.launch.out) if first.launch.out else new_folder(name)
    with locked(path):
        require_unused(path)
        require_no_jobs(path)
        planned.write(path)
        finish(Worker(path.resolve(), {"workers": first.launch.workers}, trusted=True), path, master, composer)


def _optimise(words: list[Word], master: DictConfig, composer: Composer, config_dir: Path | None) -> None:
    out = next((word.values[0] for word in words if word.key == "out"), None)
    path = user_path(out) if out else new_folder("sweep")
    with locked(path):
        require_unused(path)
        require_no_jobs(path)
        texts = [word.text for word in words if word.key != "out"]
        launch.optimise(texts, Worker(path.resolve(), {}, True, config_dir), master, composer)
        keys = [*(master.hydra.sweeper.get("params") or {}), *(word.key for word in words if word.is_sweep)]
        jobs = []
        for number in range(1 + max((int(each.name) for each in path.iterdir() if each.name.isdecimal()), default=-1)):
            config = RunFolder(path / str(number)).config() if (path / str(number) / "run.json").exists() else {}
            values = {key: OmegaConf.select(OmegaConf.create(config), key) for key in keys}
            jobs.append(Job({key: label(getattr(value, "name", value)) for key, value in values.items()}, config))
        Plan(jobs, None, []).write(path)
        conclude(path)


def finish(worker: Worker, path: Path, master: DictConfig, composer: Composer) -> None:
    """Run whatever is left to do. The caller holds the folder's lock."""
    jobs = {number: job for number, job in enumerate(Plan.read(path).jobs) if job.config}
    print(f"{len(jobs):,} job{'s' * (len(jobs) != 1)}, in {path}", file=sys.stderr)
    jobs = {number: job for number, job in jobs.items() if not job.is_done(path / str(number))}
    waiting, current = set(jobs), dict[str, Any](share=0.0, note="")

    def stamp(number: int) -> list[float]:
        files = (path / str(number) / name for name in ("result.json", FAILURE))
        return [file.stat().st_mtime for file in files if file.exists()]

    before = {number: stamp(number) for number in jobs}

    def poll() -> dict[str, Any]:
        """The folders tell how far the jobs are, wherever they run."""
        waiting.difference_update(
            [number for number in sorted(waiting)[:200] if stamp(number) not in ([], before[number])]
        )
        done = len(jobs) - len(waiting)
        return {
            "completed": (done + current["share"]) / max(len(jobs), 1),
            "note": f"{done}/{len(jobs)} {current['note']}",
        }

    def watch(_number: int) -> Watcher:
        return lambda share, session: current.update(share=share % 1, note=live_score(session))

    try:
        with progress_bar("Sweeping", poll):
            launch.launch(jobs, worker, master, composer, watch)
    except KeyboardInterrupt:
        raise Interrupted(f"Interrupted. To go on: {command('resume', path)}") from None
    conclude(path)


def conclude(path: Path) -> None:
    summary, out = Summary(path), console()
    summary.write_csv()
    if summary.plan.question:
        out.print(summary.plan.question.strip(), style="bold")
    if summary.ranked:
        headings, lines = ranking(summary)
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for heading in headings:
            table.add_column(heading, overflow="fold", justify="left" if heading in summary.varied else "right")
        for row, line in zip(summary.ranked, lines):
            table.add_row(*line, end_section=row is summary.groups[row.game][-1])
        out.print(table)
        out.print("\n".join(["", legend(summary), *summary.notes]))
    for row in summary.others:
        if row.status == "skipped":
            out.print(f"Skipped job {row.number} ({settings_of(row)}): {row.reason}")
    out.print(f"\nSaved in {path / 'summary.csv'}. Next, try:\n  {command('report', path)}", soft_wrap=True)
    if failed := [row for row in summary.others if row.status != "skipped"]:
        lines_ = [f"Job {row.number} ({settings_of(row)}) {row.status}: {row.reason}" for row in failed]
        raise RlkitError(
            "\n".join(
                [*lines_, f"Each failed job's folder has {FAILURE}. To try them again: {command('resume', path)}"]
            )
        )
