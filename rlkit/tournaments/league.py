"""Holds a tournament, and ranks its players."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rlkit.compiler.choice import Mode, compiling, repeating
from rlkit.compiler.marks import is_marked
from rlkit.compiler.primitives import Array
from rlkit.config.setup import mode_for
from rlkit.config.text_files import user_path
from rlkit.config.values import fields_of, updated
from rlkit.contracts.game_tools import is_fast
from rlkit.contracts.plugin import setting
from rlkit.errors import BadInput, did_you_mean
from rlkit.grading.grader import Grader, score_among
from rlkit.grading.intervals import Estimate
from rlkit.grading.ladder import opening_for
from rlkit.grading.sampled import Size
from rlkit.grading.solver import goal_of, tested
from rlkit.play.agent import Agent
from rlkit.runs.batch import usable_cores
from rlkit.storage.files import write_columns, writing
from rlkit.storage.folder import require_unused
from rlkit.tournaments.entries import Field, gather
from rlkit.tournaments.pairings import counted, worked_out
from rlkit.tournaments.ratings import points_of, rated
from rlkit.tournaments.workers import EntryFailed, Workers, blaming, twin

FILES = TABLE, CROSS_TABLE, REPORT = "tournament.csv", "cross_table.csv", "report.html"
MOST_PLAYERS = 1000
log = logging.getLogger("rlkit")


@dataclass(frozen=True)
class Rules:
    games: int = setting(100, low=2, high=1_000_000)
    openings: int | None = setting(None, low=0, high=10_000)
    seed: int = setting(0, low=0)
    workers: int | None = setting(None, low=1, high=1024)
    compile: Mode = setting("auto")
    out: str | None = setting(None)

    def opening_in(self, game: Any) -> tuple[int, int]:
        """The fewest and the most random moves."""
        return opening_for(game) if self.openings is None else (self.openings, self.openings)


KEYS = (*fields_of(Rules), "game", "grade_on")


class Standing(NamedTuple):
    name: str
    agent: Agent
    score: Estimate
    elo: Estimate | None  # in a game for two
    figures: dict[str, float]


class League(NamedTuple):
    field: Field
    rules: Rules
    mode: Mode
    standings: list[Standing]  # the best first
    metric: str  # what the scores are
    obstacle: str  # why they are not exact
    points: Array | None = None  # in a game for two: the row's share against the column

    def ranks(self) -> list[int]:
        scores = [round(each.score.mean, 9) for each in self.standings]
        return [scores.index(score) + 1 for score in scores]

    def table(self) -> dict[str, list[Any]]:
        columns: dict[str, list[Any]] = {"rank": self.ranks(), "player": [each.name for each in self.standings]}
        for name in ("score", "elo"):
            for suffix, part in (("", "mean"), ("_low", "low"), ("_high", "high")):
                columns[name + suffix] = [getattr(getattr(each, name), part, None) for each in self.standings]
        names = dict.fromkeys(name for each in self.standings for name in each.figures)
        return columns | {name: [each.figures.get(name) for each in self.standings] for name in names}

    def cross_table(self) -> dict[str, list[Any]]:
        if self.points is None:
            raise BadInput("In a game for one, the players do not meet, so there is no cross table.")
        names = [each.name for each in self.standings]
        headings = [f"{name} " if name == "player" else name for name in names]
        return {"player": names} | dict(zip(headings, self.points.T.tolist()))

    def save(self, folder: Path) -> None:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
        tables = {TABLE: self.table()} | ({} if self.points is None else {CROSS_TABLE: self.cross_table()})
        for name, columns in tables.items():
            write_columns(folder / name, columns)


def is_setting(word: str) -> bool:
    """Otherwise it is a player."""
    return bool(re.match(r"\w[\w.]*=", word)) and not user_path(word).is_dir()


def rules_of(given: dict[str, Any]) -> Rules:
    for key in given.keys() - {*KEYS}:
        raise BadInput(f"A tournament has no setting '{key}'. {did_you_mean(key, KEYS)}")
    own = {key: value for key, value in given.items() if key in fields_of(Rules)}
    return Rules(**updated(Rules, vars(Rules()), own, "A tournament", ""))


def free_folder(given: dict[str, Any]) -> Path | None:
    """The folder that `out` names, if any."""
    if not (out := rules_of(given).out):
        return None
    folder = user_path(out)
    require_unused(folder)
    if folder.is_file():
        raise BadInput(f"{folder} is a file. Give a folder with out=DIR.")
    for name in (name for name in FILES if (folder / name).exists()):
        raise BadInput(f"{folder} already holds {name}, which rlkit would overwrite. Give another out=DIR.")
    return folder


def _duels(field: Field, rules: Rules, mode: Mode, workers: Workers) -> League:
    agents, games = [entry.agent for entry in field.entries], rules.games + rules.games % 2
    if not field.setup.exam_game.copyable:
        raise BadInput("A tournament for two needs a game whose states can be copied.")
    found = "You asked for random openings" if rules.openings else worked_out(agents, workers)
    obstacle = found if isinstance(found, str) else ""
    results = (
        counted(agents, games, rules.opening_in(field.setup.exam_game), rules.seed, workers)
        if isinstance(found, str)
        else found
    )
    wins, standings = results.wins.sum(axis=0) / results.games.sum(), []
    for place, (entry, (score, elo)) in enumerate(zip(field.entries, rated(results, not obstacle))):
        won, lost = (float(each[place].sum()) / (len(agents) - 1) for each in (wins, wins.T))
        shares = {"wins": won, "draws": 1 - won - lost, "losses": lost}
        standings.append(Standing(*entry, score, elo, {name: abs(round(share, 12)) for name, share in shares.items()}))
    order, points = np.argsort([-each.score.mean for each in standings], kind="stable"), points_of(wins).round(12)
    np.fill_diagonal(points, np.nan)
    return League(
        field, rules, mode, [standings[place] for place in order], "points_share", obstacle, points[order][:, order]
    )


def _exams(field: Field, rules: Rules, mode: Mode, workers: Workers) -> League:
    def graded(place: int) -> Any:
        with blaming(place):
            return Grader(twin(field.entries[place].agent), rules.seed, is_shared=True).measure(Size(rules.games), True)

    if rules.openings:
        raise BadInput("openings is for games of two players. In this one, all take the same exam from its start.")
    with repeating(len(field.entries)):
        grades = workers.map(graded, range(len(field.entries)))
    metric, standings = score_among(goal_of(field.setup.exam_game), grades[0].metrics), []
    for entry, grade in zip(field.entries, grades):
        figures = {name: value for name, value in grade.metrics.items() if name not in ("exact", "optimal_return")}
        score = grade.samples.get(metric) or Estimate(*[grade.metrics[metric]] * 3)
        standings.append(Standing(*entry, score, None, figures))
    obstacle = next((grade.obstacle for grade in grades if grade.obstacle), "")
    return League(field, rules, mode, sorted(standings, key=lambda each: -each.score.mean), metric, obstacle)


def hold(players: list[Any], given: dict[str, Any], watch: Callable[[float], None]) -> League:
    rules = rules_of(given)
    with compiling(mode_for(rules.compile, [])):
        field = gather(players, given)
    for name, reason in field.left_out.items():
        log.warning(f"{name} is left out: {reason}")
    game = field.setup.exam_game
    mode = mode_for(rules.compile, [type(game), *field.setup.met])
    is_quick = mode and is_fast(game) and all(is_marked(cls) for cls in field.setup.met if cls.kind != "game")
    with compiling(mode):
        tested(game, None)
        workers = Workers((rules.workers or usable_cores()) if is_quick else 1, watch)
        while game.players <= len(field.entries) <= MOST_PLAYERS:
            try:
                return (_duels if game.players == 2 else _exams)(field, rules, mode, workers)
            except EntryFailed as failure:
                name, field = field.entries[failure.args[0]].name, field.without(*failure.args)
                log.warning(f"{name} is left out: {field.left_out[name]}")
    count = len(field.entries)
    raise BadInput(f"A tournament in this game takes from {game.players} to {MOST_PLAYERS:,} players, not {count:,}.")
