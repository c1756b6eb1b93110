"""What the Python interface hands back: a run, a sweep or a tournament."""

import functools
import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from rlkit.basics.numbers import pick
from rlkit.basics.random import Random
from rlkit.compiler.choice import compiling
from rlkit.compiler.primitives import Array
from rlkit.config.text_files import make_output_readable, read_value, user_path
from rlkit.contracts.learner import View
from rlkit.display import notebook
from rlkit.display.answer import answer_of
from rlkit.display.extra import has_report_extra, require_report_extra
from rlkit.display.move_values import values_in
from rlkit.display.positions import state_from
from rlkit.display.ranking import ranking
from rlkit.display.standings import league_rows
from rlkit.display.table import table_of
from rlkit.errors import BadInput
from rlkit.runs import run
from rlkit.storage.files import write_text
from rlkit.storage.folder import new_folder, require_exportable
from rlkit.sweeps.summary import Summary
from rlkit.tournaments.league import League

Place = str | os.PathLike[str]
STREAM = 8  # of random numbers; training and grading have others


def _write_report(page: str, file: Place | None, folder: Path | None) -> Path:
    path = user_path(file) if file else (folder or new_folder("report")) / "report.html"
    require_exportable(path)
    write_text(path, page)
    notebook.show_link(path)
    return path


class Run(run.Run):
    @functools.cached_property
    def _rng(self) -> Random:
        return Random(self.seed, STREAM)

    def _rated(self, position: Any, action_mask: Any) -> tuple[View, Array]:
        game = self.agent.learner.game
        with compiling(self.setup.mode):
            view = self.player.look(state_from(game, position), 0, False)
            values = values_in(self.player, view)
        if action_mask is None:
            return view, values
        mask = game.allowed_by(action_mask) if hasattr(game, "allowed_by") else np.ravel(action_mask) != 0
        if len(mask) != game.move_count or not (kept := mask[view.moves]).any():
            raise BadInput(
                f"action_mask needs an entry for each of {game.move_count} moves, and must allow a legal one."
            )
        return view._replace(moves=view.moves[kept], columns=view.columns[kept]), values[kept]

    def values(self, position: Any, action_mask: Any = None) -> dict[str, float]:
        """Each legal move's value in a typed position, a state or an observation, as the player to move sees it."""
        view, values = self._rated(position, action_mask)
        return dict(zip(map(self.agent.learner.game.move_name, view.moves.tolist()), values.tolist()))

    def chances(self, position: Any, action_mask: Any = None) -> dict[str, float]:
        """The chance with which `act` plays each legal move."""
        view, values = self._rated(position, action_mask)
        names = map(self.agent.learner.game.move_name, view.moves.tolist())
        return dict(zip(names, self.player.chances(view, values).tolist()))

    def act(self, position: Any, action_mask: Any = None) -> Any:
        """A move by the agent's policy: its number, or the action as an environment's `step` takes it."""
        (view, values), game = self._rated(position, action_mask), self.agent.learner.game
        move = int(view.moves[pick(self.player.chances(view, values), self._rng)])
        return game.action(move) if hasattr(game, "from_observation") else move

    def table(self) -> dict[str, list[Any]]:
        """The columns `state`, one for each move, and `best`, as pandas.DataFrame takes them."""
        with compiling(self.setup.mode):
            return table_of(self)

    def watch(
        self, gif: Place | None = None, *,
        episodes: int | None = None, steps: int | None = None, speed: float | None = None, seed: int = 0,
    ) -> None:  # fmt: skip
        """Show the agent playing, in the terminal or the notebook; or write that to a GIF."""
        from rlkit.cli.watch import show

        make_output_readable()
        with compiling(self.setup.mode), tempfile.TemporaryDirectory() as folder:
            file = user_path(gif) if gif else Path(folder, "run.gif") if notebook.is_notebook() else None
            show(self, file, episodes, steps, speed, seed)
            if file and notebook.is_notebook():
                notebook.show_gif(file.read_bytes())

    def report(self, file: Place | None = None) -> Path:
        """Write the HTML report, by default into the run's folder, and return its path."""
        require_report_extra("A report")
        from rlkit.display.report.run_report import run_page

        with compiling(self.setup.mode):
            return _write_report(run_page(self), file, self.folder)

    def _repr_html_(self) -> str | None:
        """The verdict and the learning curve, for notebooks. None makes them fall back on plain text."""
        if not has_report_extra():
            return None
        from rlkit.display.report.run_report import run_card

        return run_card(self)


class Sweep:
    """`folder` is None if its files are temporary. They then last as long as it or one of its runs does."""

    def __init__(self, summary: Summary, temporary: Any = None) -> None:
        self._summary, self._temporary = summary, temporary
        self.folder = None if temporary else summary.path

    def table(self) -> dict[str, list[Any]]:
        """The columns of summary.csv, best job first, as pandas.DataFrame takes them."""
        headings, *lines = self._summary.lines()
        return {heading: [_as_number(line[place]) for line in lines] for place, heading in enumerate(headings)}

    def job(self, name: object, seed: int | None = None) -> Run:
        """The run of a job, by its entry in the column `job`."""
        found = Run.open(self._summary.path / str(name), self._summary.brought.get(str(name), {}) | {"seed": seed})
        vars(found)["_temporary"] = self._temporary
        return found

    @functools.cached_property
    def best(self) -> Run:
        """The leader; with several games, that of the first."""
        if not self._summary.ranked:
            raise BadInput("No job of this sweep has finished. Its table's column `reason` says why.")
        return self.job(self._summary.ranked[0].folder)

    def report(self, file: Place | None = None) -> Path:
        """Write the HTML report, by default into the sweep's folder, and return its path."""
        require_report_extra("A report")
        from rlkit.display.report.sweep_report import sweep_page

        return _write_report(sweep_page(self._summary), file, self.folder)

    @property
    def answer(self) -> str:
        """What the sweep has found, in a sentence."""
        return answer_of(self._summary)

    def __repr__(self) -> str:
        return _as_text(*ranking(self._summary))


class Tournament:
    """`left_out` holds the reason for each entry that could not take part. `folder` is None if nothing was written."""

    def __init__(self, league: League, folder: Path | None) -> None:
        self._league, self.folder, self.left_out = league, folder, dict(league.field.left_out)

    def table(self) -> dict[str, list[Any]]:
        """The columns of tournament.csv, best player first, as pandas.DataFrame takes them."""
        return self._league.table()

    def cross_table(self) -> dict[str, list[Any]]:
        """The column `player`, and for each opponent the share of the points that this player takes from it."""
        return self._league.cross_table()

    def report(self, file: Place | None = None) -> Path:
        """Write the HTML report, by default into the tournament's folder, and return its path."""
        require_report_extra("A report")
        from rlkit.display.report.tournament_report import tournament_page

        return _write_report(tournament_page(self._league), file, self.folder)

    def __repr__(self) -> str:
        return _as_text(*league_rows(self._league))


def _as_text(headings: list[str], lines: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *lines)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in (headings, *lines))


def _as_number(cell: Any) -> Any:
    """A swept number is kept as text, and is a number again here, as it would be from the CSV file."""
    value = read_value(cell) if isinstance(cell, str) and cell[-1:].isdigit() else cell
    return value if isinstance(value, int | float) else cell
