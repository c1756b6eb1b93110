"""`rlkit inspect DIR [POSITION]`."""

from rich.console import Console
from rich.table import Table

from rlkit.basics.random import Random
from rlkit.cli.arguments import Parser
from rlkit.cli.saved import opened
from rlkit.cli.screen import console
from rlkit.display.figures import amount
from rlkit.display.legends import shaped_reward, sight, value_legend
from rlkit.display.move_values import Weights, move_values_in, weights_of
from rlkit.display.pictures.panel import SPARE_LINES, panel
from rlkit.display.playback import Frame
from rlkit.display.positions import state_from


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
    with opened(options.folder, [word for word in words if "=" in word], ("search",)) as saved:
        agent, game = saved.player, saved.agent.learner.game
        state = state_from(game, position) if position else game.start(Random(0))
        values, weights = move_values_in(agent, state), weights_of(agent)
        seen, legend = sight(saved.agent, state), value_legend(agent, values.has_truth, shaped_reward(saved))
        if values.unseen:
            legend[0] = "The agent never saw this position in training, so it can only guess."
        spare = SPARE_LINES + 2 + (len(weights.inputs) if weights else 0)
        out.print(panel(Frame(game.picture(state), values, status=seen), out, spare, all_moves=not out.is_terminal))
    for line in legend + ["★ marks what the agent rates best."] * any(not each.is_best for each in values.options):
        out.print(line, style="dim")
    if weights:
        _show_weights(weights, out)
