"""The settings of a run that belong to no plugin. conf/config.yaml has their values and meanings."""

from dataclasses import dataclass
from typing import Any

from rlkit.compiler.choice import Mode
from rlkit.contracts.plugin import setting

MOST = 10**15
TOTALS = ("steps", "episodes")  # whoever gives one of these gives the whole budget
BUDGET = (*TOTALS, "overtime")


@dataclass(frozen=True)
class Settings:
    gamma: float = setting(low=0, high=1, suggested=True)
    steps: int | None = setting(low=0, high=MOST, suggested=True, goes_with=TOTALS)
    episodes: int | None = setting(low=0, high=MOST, suggested=True, goes_with=TOTALS)
    overtime: int = setting(low=0, high=MOST, suggested=True, goes_with=TOTALS)
    decay_steps: int | None = setting(low=0, high=MOST)
    decay_episodes: int | None = setting(low=0, high=MOST)
    restarts: float = setting(low=0, high=1, suggested=True)
    openings: int = setting(low=0, high=10_000, suggested=True)
    seed: int = setting(low=0, high=MOST)
    seeds: int = setting(low=1, high=100_000)
    grade_episodes: int = setting(low=1, high=10_000_000, suggested=True)
    grade_steps: int | None = setting(low=1, high=MOST, suggested=True, goes_with=("grade_episodes",))
    grade_on: dict[str, Any] = setting()
    rival: str | None = setting()
    evaluate_every: int | None = setting(low=0, high=MOST)
    evaluate_episodes: int | None = setting(low=1, high=MOST)
    log_episodes: int = setting(low=0, high=1_000_000)
    log_block: int = setting(low=1, high=1_000_000)
    save_every: float = setting(low=0)
    memory_limit: float | None = setting(above=0, high=1e6)
    compile: Mode = setting()


@dataclass(frozen=True)
class Launch:
    """What has no bearing on the result, and is not saved with it."""

    out: str | None = setting()
    workers: int | None = setting(low=1, high=1024)
    question: str | None = setting()
    answer: str | None = setting()
    show: list[str] = setting()
