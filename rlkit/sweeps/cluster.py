"""Submits jobs for Hydra's submitit launchers, and waits for every one of them.

Their own `launch` sends one array of any size, and gives up on all jobs when the first one dies.
"""

import re
import subprocess
import time
from contextlib import suppress
from typing import Any

from hydra.core.singleton import Singleton

from rlkit.errors import RlkitError
from rlkit.runs.batch import usable_cores
from rlkit.runs.commands import command
from rlkit.sweeps.jobs import DIED, Worker
from rlkit.sweeps.plan import Job

USUAL_ARRAY = 1000
REQUEUES = 100  # after a time-out; a job goes on from its save each time
COMMON = (
    "timeout_min", "cpus_per_task", "gpus_per_node", "tasks_per_node", "mem_gb", "nodes", "name", "stderr_to_stdout",
)  # fmt: skip
QUEUE_SECONDS = 10  # between two questions to Slurm


def _answer(*command: str) -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout
    return None


def _largest_array() -> int:
    found = re.search(r"^MaxArraySize\s*=\s*(\d+)", _answer("scontrol", "show", "config") or "", re.MULTILINE)
    return max(1, min(int(found[1]), USUAL_ARRAY)) if found else USUAL_ARRAY


def _executor(launcher: Any, cluster: str) -> Any:
    import submitit

    params = dict(launcher.params)
    requeues = params.pop("max_num_timeout", 0)
    if not any("max_num_timeout" in word for word in launcher.config.hydra.overrides.hydra):
        requeues = requeues or REQUEUES  # Hydra's default is 0
    if cluster == "slurm":  # the notice of a time-out must not come before the job has had time to work
        params["signal_delay_s"] = min(params["signal_delay_s"], 30 * params["timeout_min"])
    executor = submitit.AutoExecutor(params.pop("submitit_folder"), cluster, **{f"{cluster}_max_num_timeout": requeues})
    executor.update_parameters(**{key if key in COMMON else f"{cluster}_{key}": value for key, value in params.items()})
    return executor


def _wait(jobs: list[Any], cluster: str) -> None:
    """submitit learns of a dead job from Slurm's accounting, which not every cluster keeps. So ask the queue too."""
    asked, absent = time.monotonic(), set[str]()
    while jobs := [
        job for job in jobs if not (job.paths.result_pickle.exists() or (cluster == "local" and job.done()))
    ]:
        time.sleep(0.1 if cluster == "local" else 1)
        if cluster == "slurm" and time.monotonic() - asked > QUEUE_SECONDS:
            queue, asked = _answer("squeue", "--noheader", "--array", "--all", "--me", "--format=%i"), time.monotonic()
            gone = {job.job_id for job in jobs if (job.done() if queue is None else job.job_id not in queue.split())}
            # Twice in a row, which also gives a shared folder time to show the last files.
            jobs, absent = [job for job in jobs if job.job_id not in gone & absent], gone


def submit(launcher: Any, planned: list[Job], worker: Worker) -> None:
    """Arrays go one after the other. On this machine, submitit would start all of an array's jobs at once."""
    cluster = "local" if type(launcher).__name__ == "LocalLauncher" else "slurm"
    size = usable_cores() if cluster == "local" else _largest_array()
    for first in range(0, len(planned), size):
        array, state = planned[first : first + size], Singleton.get_state()
        calls = [([f"folder={job.folder}"], "hydra.sweep.dir", number, "", state) for number, job in enumerate(array)]
        worker.clear(array)
        try:
            jobs = _executor(launcher, cluster).map_array(launcher, *zip(*calls))
        except (RuntimeError, OSError, ValueError, NameError, AssertionError) as error:
            cause = " ".join(str(error).split())
            raise RlkitError(
                f"The jobs were not accepted: {cause}\n"
                f"To try again, give the mended hydra… settings to: {command('resume', worker.path)}"
            ) from error
        _wait(jobs, cluster)
        for job, submitted in zip(array, jobs):
            if job.is_open(worker.path):
                worker.fail(job, f"{DIED} Its log is {submitted.paths.stderr}\n")
