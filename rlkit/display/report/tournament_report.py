"""The report of a tournament."""

import itertools

from rlkit.compiler.choice import compiling
from rlkit.display.playback import STORED_STEPS, Frame, duel_frames, frames, pace
from rlkit.display.report.heat import Heat, patches
from rlkit.display.report.pages import render
from rlkit.display.report.svg import reel
from rlkit.display.standings import league_rows, legend, points_text, title_of
from rlkit.tournaments.league import League
from rlkit.tournaments.pairings import luck_of

MOST_CROSSED = 40  # players
MOST_SHOWN = {1: 30, 2: 3}  # players in replays, by the game's


def _cross(league: League) -> Heat | None:
    if league.points is None:
        return None
    points, shown = league.points[:MOST_CROSSED, :MOST_CROSSED], league.standings[:MOST_CROSSED]
    cells = patches(points - 0.5, lambda lead: points_text(lead + 0.5), signed=True)
    note = "The percentage of the points that the row's player takes from the column's."
    note += f" These are the first {MOST_CROSSED} players." * (len(shown) < len(league.standings))
    rows = [(f"{place}. {each.name}", row) for place, (each, row) in enumerate(zip(shown, cells), 1)]
    return Heat("Cross table", note, "player", "against", [str(place + 1) for place in range(len(shown))], rows)


def _replays(league: League, players: int) -> dict[str, list[Frame]]:
    leaders, seed = league.standings[: MOST_SHOWN[players]], league.rules.seed
    if players == 1:
        return {each.name: list(frames(each.agent, seed, 1, STORED_STEPS)) for each in leaders}
    opening = league.rules.opening_in(league.field.setup.exam_game) if league.obstacle else (0, 0)
    return {
        f"{one.name} against {other.name}": list(
            duel_frames({one.name: one.agent, other.name: other.agent}, 0, luck_of(seed, 0), opening)
        )
        for pair in itertools.combinations(leaders, 2)
        for one, other in (pair, pair[::-1])
    }


def tournament_page(league: League) -> str:
    players, (headings, lines) = league.field.setup.exam_game.players, league_rows(league)
    with compiling(league.mode):
        replays = _replays(league, players)
    return render(
        "tournament.html",
        title=title_of(league),
        headings=headings,
        lines=lines,
        legend=legend(league),
        left_out=league.field.left_out,
        cross=_cross(league),
        choice="One episode of each leader."
        if players == 1
        else "The leaders meet, and who is named first has the first seat.",
        reels={title: reel(each, pace(each[0].picture, players)) for title, each in replays.items()},
    )
