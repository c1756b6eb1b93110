"""Who takes part, and in which game. An entry that cannot is named with its reason; none of its code is run."""

import collections
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, NamedTuple

from rlkit.config.players import SavedPlayer, label, section_of, spelled
from rlkit.config.registry import registry
from rlkit.config.resolver import resolve
from rlkit.config.sections import CLASS
from rlkit.config.setup import Setup
from rlkit.config.text_files import user_path
from rlkit.config.values import typed, updated
from rlkit.contracts.game_tools import code_named_by
from rlkit.errors import BadInput, Diverged, Misfit, RlkitError
from rlkit.play.agent import Agent, baseline, untrained
from rlkit.runs.commands import SHOWN_WITH
from rlkit.runs.run import Run
from rlkit.storage.stored_config import played_with, with_class
from rlkit.storage.tree import refuse_nan
from rlkit.training.players import with_search

ALL_SEEDS = "all"


class Entry(NamedTuple):
    name: str
    agent: Agent


class Field(NamedTuple):
    setup: Setup  # of the exam: its game and `grade_on`, and in `met` the classes of all entries
    entries: list[Entry]
    left_out: dict[str, str]  # each with its reason
    strangers: list[str]  # the entries that were trained with other settings of the game
    example: str  # an entry that was trained with the usual ones
    changes: dict[str, Any]  # `grade_on`, as it was typed

    def without(self, place: int, error: Exception) -> "Field":
        with _unless_it_fails(self.entries[place].name, self.left_out):
            raise error
        return self._replace(entries=self.entries[:place] + self.entries[place + 1 :])


@contextmanager
def _unless_it_fails(name: str, left_out: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except Diverged:
        left_out[name] = "Its values are not numbers."
    except RlkitError as error:
        left_out[name] = " ".join(str(error).split())
    except (ArithmeticError, AttributeError, LookupError, MemoryError, TypeError, ValueError) as error:
        left_out[name] = f"It is damaged: {error}"


def _sections(player: Any, is_alone: bool) -> list[dict[str, Any]]:
    """A folder that holds runs, as a sweep does, stands for all of them."""
    text = os.fspath(player)
    is_path = text is not player or ("=" in text and user_path(text).is_dir())
    section = {"name": "saved", "dir": text} if is_path else section_of(text)
    if "dir" not in section and section["name"] not in (baselines := registry().opponents()[1:-1]):
        raise BadInput(f"It is no folder, and none of the baselines {', '.join(baselines)}.")
    if "dir" not in section or (path := user_path(section["dir"])).joinpath("run.json").exists():
        return [{"seed": ALL_SEEDS} | section if is_alone else section]
    inner = [each for each in path.iterdir() if each.is_dir() and each.name[0] != "."] if path.is_dir() else []
    inner = sorted(inner, key=lambda each: (len(each.name) * each.name.isdigit(), each.name))
    has_runs = any((each / "run.json").exists() for each in inner)
    return [section | {"dir": str(each)} for each in inner] if has_runs else [section]


def _opened(section: dict[str, Any], code: dict[str, Any]) -> list[tuple[SavedPlayer, Run]]:
    said = {key: value for key, value in section.items() if key != "name" and (key, value) != ("seed", ALL_SEEDS)}
    saved = SavedPlayer(**updated(SavedPlayer, {"seed": None, "search": None}, said, "A saved player", ""))
    given = code | {key: value for key, value in asdict(saved).items() if key != "dir" and value is not None}
    run = Run.open(user_path(saved.dir), given)
    for kind in (kind for kind in SHOWN_WITH[1:] if kind in run.setup.absent):
        raise BadInput(f"It needs its own {kind} '{run.config[kind]['name']}', and a tournament runs no entry's code.")
    run.setup.require("game")
    if (key := code_named_by(run.setup.game)) and not run.setup.trusted:
        raise BadInput(
            f"Its game, {run.config['game'][key]}, is code that it names itself. If you trust it, give that game."
        )
    if section.get("seed") != ALL_SEEDS or len(run.setup.seeds) == 1:
        return [(saved, run)]
    return [(SavedPlayer(saved.dir, seed, saved.search), run.of_seed(seed)) for seed in run.setup.seeds]


def _brought(name: str, run: Run, code: dict[str, Any], is_alone: bool) -> list[tuple[SavedPlayer, Run]]:
    run.setup.require(*SHOWN_WITH)
    if code:
        with_class("game", run.config["game"], code["game"])
    search = run.playing.config["search"] if run.playing.config["search"] != run.config["search"] else None
    runs = [run.of_seed(seed) for seed in run.setup.seeds] if is_alone and run.folder else [run]
    return [(SavedPlayer(name, each.seed if len(run.runs) > 1 else None, search), each) for each in runs]


def _candidates(players: list[Any], code: dict[str, Any], left_out: dict[str, str]) -> list[tuple[str, Any]]:
    """Each `Run` or unbound baseline, with the shortest name that tells it from the others."""
    found: list[tuple[Any, Any]] = []
    for number, player in enumerate(players, 1):
        if isinstance(player, Run):
            name = str(player.folder or f"{player.config['learner']['name']} {number}")
            with _unless_it_fails(name, left_out):
                found += _brought(name, player, code, len(players) == 1)
            continue
        if not isinstance(player, str | os.PathLike):
            raise BadInput(f"{player!r} is no player. Give a Run, a run's folder or a baseline's name.")
        with _unless_it_fails(str(player), left_out):
            sections = _sections(player, len(players) == 1)
            for section in sections:
                with _unless_it_fails(str(player if len(sections) == 1 else section["dir"]), left_out):
                    own = "dir" not in section and spelled("player", str(player))
                    found += [(own, own)] if own else _opened(section, code)
    short = collections.Counter(label(each) for each, _ in found)
    names = [label(each, short[label(each)] > 1 or label(each).partition(":")[0].isdigit()) for each, _ in found]
    seen = collections.Counter[str]()
    for place, name in enumerate(names):
        seen[name] += 1
        names[place] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return [(name, candidate) for name, (_, candidate) in zip(names, found)]


def _usual(runs: dict[str, Run]) -> str:
    """A run whose game most were trained on. Among equals the first name wins, so that their order does not matter."""
    games = {name: run.config["game"] for name, run in sorted(runs.items())}
    keys = {name: (game["name"], json.dumps(game, sort_keys=True, default=id)) for name, game in games.items()}
    counts = collections.Counter(part for key in keys.values() for part in key)
    return max(keys, key=lambda name: [counts[part] for part in keys[name]], default="")


def _exam(usual: Run | None, given: dict[str, Any]) -> Setup:
    """Its gamma is the game's default, and no entry's, since baselines play by it."""
    grade_on = {"grade_on": given.get("grade_on", {})}
    if not usual:
        return resolve({"game": given["game"], **grade_on})
    game = usual.config["game"] | {CLASS: usual.setup.classes["game"]}
    gamma = resolve({"game": game}, usual.setup.trusted).settings.gamma
    return played_with(usual.setup, grade_on | {"search": None}).altered(gamma=gamma).for_seed(usual.seed)


def _differences(run: Run, exam: Setup) -> str:
    own, usual = run.config["game"], exam.config["game"]
    names = [name for name in own if own[name] != usual.get(name) and name not in exam.settings.grade_on]
    texts = {name: typed(own[name]) for name in (["name"] if "name" in names else names)}
    words = [f"game.{name}={text if len(text) < 40 else '…'}".replace(".name", "") for name, text in texts.items()]
    return " ".join(words + [f"seed={run.seed}"] * (exam.draws_once and run.setup.game._seed != exam.game._seed))


def _require_fit(game: Any, *plugins: Any) -> None:
    for plugin in filter(None, plugins):
        if lack := plugin.misfit(game):
            raise Misfit(f"It needs {lack}, which this game does not offer.")


def _agent(candidate: Any, exam: Setup, game: Any) -> Agent:
    if not isinstance(candidate, Run):
        _require_fit(game, candidate)
        return baseline(candidate, game, exam.settings.gamma, exam.settings.seed)
    run, own = candidate, candidate.setup.game
    is_alike = (own.move_count, own.players, own.observation) == (game.move_count, game.players, game.observation)
    may_differ = game.players == 1 and not exam.draws_once and run.config["game"]["name"] == exam.config["game"]["name"]
    if not is_alike or (_differences(run, exam) and not may_differ):
        raise Misfit(f"It was trained on another game than the others: {_differences(run, exam) or 'its own class'}.")
    learner = run.setup.bound_to(game).learner
    _require_fit(game, learner, learner.encoder, run.playing.unbound("search"))
    refuse_nan(run.agent.memory, run.agent.index.size)
    agent = Agent(learner, run.agent.memory, run.agent.index) if learner.trains else untrained(learner, run.seed)
    return with_search(agent, run.playing, run.seed)


def _classes(candidates: Iterable[Any]) -> tuple[type, ...]:
    lists = (
        [each.playing.classes[kind] for kind in SHOWN_WITH] if isinstance(each, Run) else [type(each)]
        for each in candidates
    )
    return tuple({cls: None for classes in lists for cls in classes})


def gather(players: list[Any], given: dict[str, Any]) -> Field:
    """`given` may hold the `game`, with its code if that is the organiser's own, and `grade_on`."""
    left_out: dict[str, str] = {}
    candidates = _candidates(players, {"game": given["game"]} if "game" in given else {}, left_out)
    runs = {name: each for name, each in candidates if isinstance(each, Run)}
    if not runs and "game" not in given:
        reasons = [f"{name} is left out: {reason}" for name, reason in left_out.items()]
        raise BadInput("\n".join([*reasons, "No saved run tells which game to play. Name one, or add game=NAME."]))
    exam, entries, strangers = _exam(runs.get(usual := _usual(runs)), given), [], []
    for name, candidate in candidates:
        with _unless_it_fails(name, left_out):
            game = exam.exam_game if exam.exam_game.copyable else exam.exam_plugins().game
            entries.append(Entry(name, _agent(candidate, exam, game)))
            strangers += [name] * bool(isinstance(candidate, Run) and _differences(candidate, exam))
    met = _classes(each for name, each in candidates if name not in left_out)
    return Field(exam.copy(met=met), entries, left_out, strangers, usual, dict(given.get("grade_on", {})))
