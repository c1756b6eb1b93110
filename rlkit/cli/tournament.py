"""`rlkit tournament PLAYER…`."""

from rlkit.cli.arguments import Parser
from rlkit.cli.screen import console, progress_bar
from rlkit.cli.tables import print_table
from rlkit.config.dotted import nested
from rlkit.config.overrides import pairs_of
from rlkit.display.extra import has_report_extra
from rlkit.display.standings import league_rows, legend, points_text, title_of
from rlkit.storage.files import write_text
from rlkit.storage.folder import new_folder
from rlkit.tournaments.league import CROSS_TABLE, REPORT, League, free_folder, hold, is_setting

MOST_CROSSED = 12  # players that fit a terminal


def _show(league: League) -> None:
    out, count = console(), len(league.standings)
    out.print(f"{title_of(league)}\n", style="bold")
    print_table(out, *league_rows(league), [1])
    out.print(*legend(league), "", sep="\n")
    if league.points is not None and count <= MOST_CROSSED:
        rows = enumerate(zip(league.standings, league.points.tolist()), 1)
        lines = [[str(place), each.name, *map(points_text, shares)] for place, (each, shares) in rows]
        print_table(out, ["", "player", *(line[0] for line in lines)], lines, [1])
        out.print("The percentage of the points that the row's player takes from the column's.\n")
    elif league.points is not None:
        out.print(f"The cross table is in {CROSS_TABLE}.\n")
    if league.field.left_out:
        out.print(f"Left out: {', '.join(league.field.left_out)}.\n")


def run(argv: list[str]) -> None:
    parser = Parser("tournament")
    parser.add_argument("words", metavar="PLAYER", nargs="+")
    words = parser.parse_args(argv).words
    settings = [word for word in words if is_setting(word)]
    given = nested(pairs_of(settings))
    folder = free_folder(given)
    with progress_bar("Playing") as update:
        league = hold([word for word in words if word not in settings], given, lambda share: update(completed=share))
    league.save(folder := folder or new_folder("tournament"))
    _show(league)
    print(f"Saved in {folder}.")
    if has_report_extra():
        from rlkit.display.report.tournament_report import tournament_page

        write_text(folder / REPORT, tournament_page(league))
        print(f"Open the report in a browser:\n  {(folder / REPORT).resolve().as_uri()}")
