"""A trained run, fresh or opened from its folder."""

import copy
import functools
from pathlib import Path
from typing import Any

from rlkit.config.registry import KINDS, SECTIONS, registry
from rlkit.config.settle import settle
from rlkit.config.setup import Setup
from rlkit.errors import BadInput
from rlkit.play.agent import Agent
from rlkit.storage.files import read_columns, read_json, read_tree, reading
from rlkit.storage.folder import RunFolder
from rlkit.storage.tree import restore
from rlkit.training.session import untrained


def setup_from(config: dict[str, Any], given: dict[str, Any], trusted: bool = False) -> Setup:
    """The setup of a stored config. `given` has plugin classes, and settings that the user types anew."""
    config, retyped = copy.deepcopy(config), given["game"] if isinstance(given.get("game"), dict) else {}
    for key, value in given.items():
        if key not in SECTIONS:
            config[key] = value
        elif not isinstance(value, dict):
            config[key]["name"] = value if isinstance(value, type) else type(value)
    setup = settle(config, trusted)
    for name, value in retyped.items():
        if name != setup.game.names_code() or value != config["game"][name]:
            raise BadInput(f"game.{name}={value} is not needed, or is not what the run was trained on.")
    return settle(config, trusted=True) if retyped else setup


def stored_setup(folder: RunFolder, given: dict[str, Any], trusted: bool = False) -> Setup:
    config, file = folder.config(), folder.path / "run.json"
    with reading(file):
        for kind in KINDS:
            if kind not in given and config[kind]["name"] not in registry().names(kind):
                packages = ", ".join(map(" ".join, read_json(file)["versions"].items()))
                raise BadInput(
                    f"{folder.path} needs the {kind} '{config[kind]['name']}', which is not installed.\n"
                    f"It was trained with {packages}."
                )
    return setup_from(config, given, trusted)


def stored_agent(folder: RunFolder, setup: Setup, seed: int) -> Agent:
    agent, file = untrained(setup.plugins().learner, seed), folder.agent_file(seed)
    with reading(file):
        restore(read_tree(file), {"agent": agent})
        agent.index.rebuild()
    return agent


def _agent_is_of(result: dict[str, Any], folder: RunFolder) -> bool:
    """Training on may have stopped before it replaced the agent."""
    file = folder.agent_file(result["config"]["seed"])
    with reading(file):
        report = read_tree(file, with_arrays=False).notes["report"]
        return bool(report and report["run"] == result["runs"][0])


def score_name(result: dict[str, Any]) -> str:
    """The metric that runs of this game are ranked by."""
    return str(next(iter(result["goal"]), "return"))


class Run:
    """`result` is what result.json holds. `folder` is None if nothing was written."""

    def __init__(self, setup: Setup, result: dict[str, Any], folder: Path | None) -> None:
        self.setup, self.result, self.folder = setup, result, folder

    @classmethod
    def open(cls, path: Path, given: dict[str, Any]) -> "Run":
        folder = RunFolder(path)
        setup = stored_setup(folder, given)
        if (result := folder.result()) is None:
            result = folder.latest_result()
            if not (result and _agent_is_of(result, folder)):
                raise BadInput(f"{path} is not finished. Finish it with `rlkit resume`.")
            setup = setup_from(result["config"], given)
        return cls(setup, result, path)

    @property
    def config(self) -> dict[str, Any]:
        return self.setup.config

    @property
    def runs(self) -> list[dict[str, Any]]:
        """For each seed: its steps, episodes, training time and metrics."""
        return list(self.result["runs"])

    @property
    def metrics(self) -> dict[str, Any]:
        """The first seed's."""
        return dict(self.result["runs"][0]["metrics"])

    @functools.cached_property
    def agent(self) -> Agent:
        """The first seed's."""
        assert self.folder, "a run without a folder is given its agent"
        return stored_agent(RunFolder(self.folder), self.setup, self.setup.settings.seed)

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

    def values(self, position: object) -> dict[str, float]:
        """Each legal move's value in a position, as the player to move sees them."""
        game = self.agent.learner.game
        view = self.agent.look(game.parse(str(position)), 0, False)
        return {game.move_name(int(move)): float(value) for move, value in zip(view.moves, self.agent.values(view))}

    def _repr_html_(self) -> str | None:
        """The verdict and the learning curve, for notebooks. Views build on runs, hence the late import."""
        from rlkit.views.report.notebook import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        names = " ".join(f"{kind}={self.config[kind]['name']}" for kind in ("game", "learner"))
        return f"<Run {names} {self.metrics}>"
