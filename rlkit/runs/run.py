"""A trained run, fresh or opened from its folder."""

import functools
from pathlib import Path
from typing import Any

from rlkit.config.settle import settle
from rlkit.config.setup import Setup
from rlkit.errors import BadInput, Misfit
from rlkit.play.agent import Agent
from rlkit.storage.files import read_columns, read_json, read_tree, reading
from rlkit.storage.folder import RunFolder
from rlkit.storage.tree import restore
from rlkit.training.session import untrained


def stored_setup(folder: RunFolder, given: dict[str, Any]) -> Setup:
    """The setup of a saved run. `given` has plugin objects, and settings that the user types again."""
    config = folder.config()
    try:
        for kind, plugin in given.items():
            if not isinstance(config.get(kind), dict):
                config[kind] = plugin
            elif not isinstance(plugin, dict):
                config[kind]["name"] = plugin if isinstance(plugin, type) else type(plugin)
        setup = settle(config, trusted=False)
    except BadInput as error:
        if isinstance(error, Misfit) or not str(error).startswith("There is no"):
            raise BadInput(f"{folder.path}: {error}") from None
        packages = ", ".join(map(" ".join, read_json(folder.path / "run.json")["versions"].items()))
        raise BadInput(
            f"{folder.path} needs a plugin that is not installed. {str(error).split('. ')[0].rstrip('.')}.\n"
            f"It was trained with {packages}."
        ) from None
    retyped = given.get("game") if isinstance(given.get("game"), dict) else {}
    for name, value in retyped.items():
        if name != setup.game.names_code() or value != config["game"][name]:
            raise BadInput(f"game.{name}={value} differs from what {folder.path} was trained on, or is not needed.")
    return settle(config, trusted=True) if retyped else setup


def stored_agent(folder: RunFolder, setup: Setup, seed: int) -> Agent:
    agent, file = untrained(setup.plugins().learner, seed), folder.agent_file(seed)
    with reading(file):
        restore(read_tree(file), {"agent": agent})
        agent.index.rebuild()
    return agent


class Run:
    """`result` is what result.json holds. `folder` is None if nothing was written."""

    def __init__(self, setup: Setup, result: dict[str, Any], folder: Path | None) -> None:
        self.setup, self.result, self.folder = setup, result, folder

    @classmethod
    def open(cls, path: Path, given: dict[str, Any]) -> "Run":
        folder = RunFolder(path)
        setup = stored_setup(folder, given)
        if (result := folder.result()) is None:
            raise BadInput(f"{path} is not finished. Finish it with `rlkit resume`.")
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
        return self._columns("curves.csv")

    @functools.cached_property
    def episodes(self) -> dict[str, Any]:
        """The columns of episodes.csv as arrays; none without `log_episodes`."""
        return self._columns("episodes.csv")

    def _columns(self, name: str) -> dict[str, Any]:
        wanted = self.folder and (name == "curves.csv" or (self.folder / name).exists())
        return read_columns(self.folder / name) if self.folder and wanted else {}

    def values(self, position: object) -> dict[str, float]:
        """Each legal move's value in a position, as the player to move sees them."""
        game = self.agent.learner.game
        view = self.agent.look(game.parse(str(position)), 0, False)
        return {game.move_name(int(move)): float(value) for move, value in zip(view.moves, self.agent.values(view))}

    def __repr__(self) -> str:
        names = " ".join(f"{kind}={self.config[kind]['name']}" for kind in ("game", "learner"))
        return f"<Run {names} {self.metrics}>"
