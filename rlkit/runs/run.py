"""A trained run, fresh or opened from its folder."""

import copy
import functools
from pathlib import Path
from typing import Any

from rlkit.config.registry import KINDS, SECTIONS, registry
from rlkit.config.resolver import resolve
from rlkit.config.setup import Setup
from rlkit.config.values import settings_of, typed
from rlkit.errors import BadInput
from rlkit.play.agent import Agent
from rlkit.storage.files import as_stored, read_columns, read_json, read_tree, reading
from rlkit.storage.folder import RunFolder, is_part_of
from rlkit.storage.tree import restore
from rlkit.training.session import examined, untrained

MISSING = object()


def _require_as_trained(key: str, value: Any, stored: Any) -> None:
    if not is_part_of(value, stored):
        trained = (
            f"the run was trained with {key}={typed(stored)}"
            if stored is not MISSING
            else "the run has no such setting"
        )
        raise BadInput(f"{key}={typed(value)} cannot be given here: {trained}.")


def _with_class(kind: str, section: dict[str, Any], said: Any) -> dict[str, Any]:
    """A stored section with the class that `said` may bring. All else in `said` must be as it was."""
    said = dict(said) if isinstance(said, dict) else {"name": said}
    plugin = said.get("name", "")
    if not isinstance(plugin, str):
        cls = plugin if isinstance(plugin, type) else type(plugin)
        if getattr(cls, "kind", None) != ("learner" if kind == "opponent" else kind):
            raise BadInput(f"{kind}={plugin!r} must be the {kind}'s class.")
        said = settings_of(plugin) | said
        said["name"] = cls.name if registry().entry_of(cls) else section["name"]  # type: ignore[attr-defined]
    for name, value in said.items():
        _require_as_trained(kind if name == "name" else f"{kind}.{name}", value, section.get(name, MISSING))
    return section if isinstance(plugin, str) else section | {"name": cls}


def setup_from(config: dict[str, Any], given: dict[str, Any], trusted: bool = False) -> Setup:
    """The setup of a stored config. `given` has plugin classes, and settings that the user types anew."""
    config = copy.deepcopy(config)
    for key, value in given.items():
        config[key] = _with_class(key, config[key], value) if key in SECTIONS else value
    setup = resolve(config, trusted, stored=True)
    is_retyped = isinstance(given.get("game"), dict) and setup.game.names_code() in given["game"]
    return resolve(config, trusted=True, stored=True) if is_retyped else setup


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


def _agent_is_of(own: dict[str, Any], folder: RunFolder) -> bool:
    """Training on may have stopped before it replaced the agent."""
    file = folder.agent_file(own["seed"])
    with reading(file):
        report = read_tree(file, with_arrays=False).notes["report"]
        return bool(report and as_stored(report["run"]) == own)


def score_name(result: dict[str, Any]) -> str:
    """The metric that runs of this game are ranked by."""
    return str(next(iter(result["goal"]), "return"))


class Run:
    """`result` is what result.json holds. `folder` is None if nothing was written.

    `metrics`, `agent` and `values` are those of one `seed`, which is the first unless `load` is given another.
    """

    def __init__(self, setup: Setup, result: dict[str, Any], folder: Path | None, seed: Any = None) -> None:
        self.setup, self.result, self.folder = setup, result, folder
        if seed is not None and (isinstance(seed, bool) or seed not in setup.seeds):
            seeds = f"seeds {setup.seeds[0]} to {setup.seeds[-1]}" if len(setup.seeds) > 1 else f"seed {setup.seeds[0]}"
            raise BadInput(f"seed={seed} is not in {folder}, which has {seeds}.")
        self.seed = setup.settings.seed if seed is None else int(seed)

    @classmethod
    def open(cls, path: Path, given: dict[str, Any]) -> "Run":
        """`given` may pick a seed and bring plugin classes. It cannot relabel the run."""
        folder, plugins = RunFolder(path), {key: value for key, value in given.items() if key in SECTIONS}
        setup, finished = stored_setup(folder, plugins), folder.result()
        if result := finished or folder.latest_result():
            run = cls(setup if finished else setup_from(result["config"], plugins), result, path, given.get("seed"))
            for key in given.keys() - {"seed", *SECTIONS}:
                _require_as_trained(key, given[key], run.config.get(key, MISSING))
            if finished or _agent_is_of(run.own, folder):
                return run
        raise BadInput(f"{path} is not finished. Finish it with `rlkit resume`.")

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
        return stored_agent(RunFolder(self.folder), self.setup, self.seed)

    @property
    def examined(self) -> Agent:
        """The agent in the game that it is graded on."""
        return examined(self.agent, self.setup, self.seed)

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
        from rlkit.display.report.notebook import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        names = " ".join(f"{kind}={self.config[kind]['name']}" for kind in ("game", "learner"))
        return f"<Run {names} {self.metrics}>"
