"""A trained run, fresh or opened from its folder."""

import functools
from pathlib import Path
from typing import Any, Self

from rlkit.compiler.choice import compiling
from rlkit.config.registry import SECTIONS
from rlkit.config.sections import is_code
from rlkit.config.setup import Setup
from rlkit.config.user_files import names_file
from rlkit.errors import BadInput
from rlkit.grading.grader import score_among
from rlkit.play.agent import Agent
from rlkit.runs.behaviour import require_unchanged
from rlkit.runs.commands import SHOWN_WITH
from rlkit.storage.files import as_stored, read_columns, read_tree, reading
from rlkit.storage.folder import RunFolder
from rlkit.storage.stored_config import MISSING, PLAYING, played_with, require_as_trained, setup_from, stored_setup
from rlkit.training.players import examined, stored_agent, with_search


def _agent_is_of(own: dict[str, Any], folder: RunFolder) -> bool:
    """Training on may have stopped before it replaced the agent."""
    file = folder.agent_file(own["seed"])
    with reading(file):
        report = read_tree(file, with_arrays=False).notes["report"]
        return bool(report and as_stored(report["run"]) == own)


def score_name(result: dict[str, Any]) -> str:
    """The metric that runs of this game are ranked by."""
    return score_among(result["goal"], result["runs"][0]["metrics"])


class Run:
    """`result` is what result.json holds. `folder` is None if nothing was written.

    `metrics`, `agent` and `values` are those of one `seed`, which is the first unless `load` is given another.
    """

    def __init__(
        self, setup: Setup, result: dict[str, Any], folder: Path | None, seed: Any = None, **kept: Any
    ) -> None:
        """Without a folder, `kept` has the `agent`, the `curves` and the `episodes`."""
        self.seed, self.result, self.folder = setup.own_seed(seed, folder), result, folder
        self.setup, self.kept = setup.at(folder).for_seed(self.seed), kept
        self.playing = self.setup  # with the `search` and the `grade_on` that it was opened with
        vars(self).update(kept)

    @classmethod
    def open(cls, path: Path, given: dict[str, Any]) -> Self:
        """`given` may pick a seed, bring plugin classes, and say how to play. It cannot relabel the run."""
        folder, plugins = RunFolder(path), {key: given[key] for key in given if key in SECTIONS and key not in PLAYING}
        setup, finished = stored_setup(folder, plugins), folder.result()
        if result := finished or folder.latest_result():
            run = cls(setup if finished else setup_from(result["config"], plugins), result, path, given.get("seed"))
            for key in given.keys() - {"seed", *SECTIONS, *PLAYING}:
                require_as_trained(key, given[key], run.config.get(key, MISSING))
            if finished or _agent_is_of(run.own, folder):
                run._require_unedited(folder, plugins)
                run.playing = played_with(run.setup, given).for_seed(run.seed)
                return run
        raise BadInput(f"{path} is not finished. Finish it with `rlkit resume`.")

    def of_seed(self, seed: int) -> "Run":
        """Another seed of a saved run."""
        other = Run(self.setup, self.result, self.folder, seed)
        other.playing = self.playing.for_seed(seed)
        return other

    def _require_unedited(self, folder: RunFolder, plugins: dict[str, Any]) -> None:
        """With another encoder or game than it was trained with, an agent would be shown doing nonsense."""
        game = plugins.get("game")
        kinds = ["encoder"] * is_code(plugins.get("encoder")) + ["game"] * names_file(game)
        if kinds and {*SHOWN_WITH}.isdisjoint(self.setup.absent):
            with compiling(self.setup.mode):
                require_unchanged(folder, self.setup.for_seed(self.setup.settings.seed), kinds, "be shown with it")

    @property
    def players(self) -> int:
        """Of its game, whose code need not be at hand."""
        if "game" in self.setup.absent:
            return 2 if {"wins_vs_random", "optimal_moves"} & self.metrics.keys() else 1
        return self.setup.game.players

    @property
    def config(self) -> dict[str, Any]:
        return self.setup.config

    @property
    def runs(self) -> list[dict[str, Any]]:
        """For each seed: its steps, episodes, training time and metrics."""
        return list(self.result["runs"])

    @property
    def own(self) -> dict[str, Any]:
        """This seed's entry in `runs`."""
        return dict(self.result["runs"][self.seed - self.setup.settings.seed])

    @property
    def metrics(self) -> dict[str, Any]:
        return dict(self.own["metrics"])

    @functools.cached_property
    def agent(self) -> Agent:
        assert self.folder, "a run without a folder is given its agent"
        return stored_agent(RunFolder(self.folder), self.setup.plugins().learner, self.seed)

    @functools.cached_property
    def player(self) -> Agent:
        """The agent with its search, if it has one."""
        return with_search(self.agent, self.playing, self.seed)

    @functools.cached_property
    def examined(self) -> Agent:
        """The same in the game that it is graded on."""
        return with_search(examined(self.agent, self.playing, self.seed), self.playing, self.seed)

    @functools.cached_property
    def curves(self) -> dict[str, Any]:
        """The columns of curves.csv as arrays: `seed`, `steps`, `episodes` and the metrics."""
        assert self.folder, "a run without a folder is given its curves"
        with reading(self.folder / "curves.csv"):
            curves, last = read_columns(self.folder / "curves.csv"), self.runs[-1]
            if (curves["seed"][-1], curves["steps"][-1]) != (last["seed"], last["steps"]):
                raise ValueError("its last rows are missing")
            return curves

    @functools.cached_property
    def episodes(self) -> dict[str, Any]:
        """The columns of episodes.csv as arrays; none without `log_episodes`."""
        file = self.folder and self.folder / "episodes.csv"
        return read_columns(file) if file and file.exists() else {}

    def __repr__(self) -> str:
        names = " ".join(f"{kind}={self.config[kind]['name']}" for kind in ("game", "learner"))
        return f"<Run {names} {self.metrics}>"
