"""`rlkit inspect DIR [POSITION]`."""

from rich.console import Console
from rich.table import Table

from rlkit.cli.arguments import Parser
from rlkit.cli.saved import opened
from rlkit.cli.screen import console
from rlkit.parts.random import Random
from rlkit.views.appraisal import TRUTH, Weights, amount, appraise_state, weights_of
from rlkit.views.episode import Frame
from rlkit.views.pictures.panel import SPARE_LINES, panel


def _show_weights(weights: Weights, out: Console) -> None:
    table = Table("weights", box=None, pad_edge=False)
    for move in weights.moves:
        table.add_column(move, justify="right")
    for name, numbers in zip(weights.inputs, weights.numbers):
        table.add_row(name, *map(amount, numbers))
    out.print(table, *filter(None, [weights.note]))


def run(argv: list[str]) -> None:
    options, dashed = Parser("inspect").with_folder().parse_known_args(argv)  # a position may begin with a minus
    words, out = [*options.words, *dashed], console()
    position = " ".join(word for word in words if "=" not in word)
    with opened(options.folder, [word for word in words if "=" in word]) as saved:
        agent, game = saved.agent, saved.agent.learner.game
        state = game.parse(position) if position else game.start(Random(0))
        appraisal, weights = appraise_state(agent, state), weights_of(agent)
        spare = SPARE_LINES + (len(weights.inputs) if weights else 0)
        out.print(panel(Frame(game.picture(state), appraisal), out, spare, all_moves=not out.is_terminal))
    if appraisal.unseen:
        out.print("The agent never saw this position in training, so it can only guess.")
    else:
        discount = f", discounted by gamma={saved.setup.settings.gamma:g}" if agent.learner.trains else ""
        meaning = "how strongly the agent is drawn to a move" if weights else f"what the agent expects{discount}"
        out.print(f"value: {meaning}.", style="dim")
    if appraisal.has_truth:
        out.print(TRUTH, style="dim")
    if weights:
        _show_weights(weights, out)
