"""A tournament's tables as rows of text, for the terminal and the report."""

import math

from rlkit.config.values import typed
from rlkit.display.figures import counted, figure, percent, percentage, with_interval
from rlkit.display.meanings import Meanings
from rlkit.tournaments.league import League


def title_of(league: League) -> str:
    game, count = league.field.setup.config["game"], len(league.standings)
    return f"A tournament of {count:,} player{'s' * (count > 1)} in {game.get('id', game['name'])}"


def league_rows(league: League) -> tuple[list[str], list[list[str]]]:
    """The headings, and a line for each player."""
    is_duel, lines = league.points is not None, []
    meanings = Meanings.of_game(league.field.setup.exam_game)
    others = [name for name in league.standings[0].figures if name != league.metric]
    others = [name for name in others if all(name in each.figures for each in league.standings)]
    for rank, each in zip(league.ranks(), league.standings):
        reach = f" ± {each.elo.high - each.elo.mean:.0f}" if league.obstacle and each.elo and each.elo.high else ""
        figures = [
            percentage(each.figures[name]) if is_duel else figure(meanings[name], each.figures[name]) for name in others
        ]
        elo = [f"{each.elo.mean:.0f}{reach}"] if each.elo else []
        lines.append([str(rank), each.name, with_interval(meanings[league.metric], each.score), *elo, *figures])
    return ["rank", "player", *(["score", "elo"] if is_duel else [league.metric]), *others], lines


def points_text(share: float) -> str:
    """In whole percent, though never 0 or 100 by rounding."""
    if math.isnan(share):
        return "–"
    return f"{percent(share, 0):.0f}"


def _starts(league: League) -> str:
    (fewest, most), count = league.rules.opening_in(league.field.setup.exam_game), (league.rules.games + 1) // 2
    if not most:
        return "from the start and both seats, so players who leave nothing to chance repeat the same two games"
    moves = f"{f'{fewest} to ' * (fewest < most)}{most} random move{'s' * (most != 1)}"
    return f"the same {count:,} opening{'s' * (count != 1)} of {moves}, from both seats"


def legend(league: League) -> list[str]:
    field, games = league.field, league.rules.games
    if league.points is None:
        exam = f"{league.obstacle}. So each played {counted(games, 'episode')} from the same starts. Intervals are 95%."
        meanings = Meanings.of_game(field.setup.exam_game)
        lines = [f"{name}: {meanings[name].meaning}." for name in league_rows(league)[0][2:]]
        lines += [f"All took the same exam. {exam if league.obstacle else 'These figures are exact.'}"]
    else:
        basis = f"{league.obstacle}. So each pair played {counted(games + games % 2, 'game')}: {_starts(league)}."
        lines = [
            "The score is the share of the points, where a draw is half a point. "
            "The elo ratings average 1500, and a lead of 400 means ten times the points.",
            f"{basis} Intervals are 95%."
            if league.obstacle
            else "These figures are exact: every possible game counts, from both seats.",
        ]
    if field.changes:
        lines.append(
            f"It was held with {' '.join(f'grade_on.{key}={typed(value)}' for key, value in field.changes.items())}."
        )
    if names := ", ".join(field.strangers):
        lines.append(f"The game has the settings of {field.example}. These were trained with others: {names}.")
    return lines
