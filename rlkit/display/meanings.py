"""What each metric means, in the words that every verdict, table and chart uses."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from rlkit.config.registry import registry
from rlkit.contracts.game import wording_of
from rlkit.errors import BadInput
from rlkit.grading.grader import COLLECTED, VALUE_ERROR
from rlkit.grading.intervals import VERSUS, is_share
from rlkit.grading.ladder import DEPTH

SENTENCES = {
    "optimal_moves": "positions in which it picks a best move",
    "unbeatable": "whether it gets at least what the game allows, against any opponent",
    DEPTH: "how many moves ahead a searcher may look and still lose to it",
    "optimal_return": "the best mean score that is possible",
    "regret": "how far its score is below the best possible",
    COLLECTED: "mean reward in an episode: what it was trained to collect",
    VALUE_ERROR: "how far its values lie from the true ones",
    "length": "steps in an episode",
    "steps_taken": "training steps in all",
    "points_share": "its part of the points, where a draw is half a point",
}
UNSEEING = {
    "optimal_return": "the best for a player who can tell all states apart, which this agent cannot",
    VALUE_ERROR: "how far its values are from those of a player who can tell all states apart",
}
OF_A_POLICY = {"optimal_moves": "its chance of a best move, as a mean over all positions"}
UNEXPLAINED = "the game's own figure"
TRAINING = "training_"


class Metric(NamedTuple):
    name: str
    meaning: str = ""
    is_share: bool = False


def _plugin_class(result: Mapping[str, Any], kind: str) -> Any:
    with suppress(BadInput, KeyError):
        return registry().entry(kind, result["config"][kind]["name"]).cls
    return None


class Meanings:
    """Those of a run's result. It holds the game's own words, so the game's code need not be at hand."""

    def __init__(self, result: Mapping[str, Any]) -> None:
        self.result, self.wording = result, result.get("wording") or wording_of(_plugin_class(result, "game"))
        has_policy = self.wording.get("has_policy", False)
        self.sentences = SENTENCES | (OF_A_POLICY if has_policy else {})
        self.sentences |= (UNSEEING if result.get("states_look_alike") else {}) | self.wording["metrics"]

    @classmethod
    def of_game(cls, game: Any) -> "Meanings":
        return cls({"wording": wording_of(game)})

    @property
    def episode(self) -> str:
        return "game" if self.wording["players"] == 2 else "episode"

    @property
    def scoring(self) -> str:
        return str(self.wording["score"] or "a score above 0 is a win" * (self.wording["players"] == 2))

    def _logged(self) -> str:
        """Which episodes the figures from training come from: the last fifth of those that were logged."""
        config, totals = self.result["config"], {run["episodes"] for run in self.result["runs"]}
        block = config.get("log_block", 1)
        if len(rows := {min(config["log_episodes"], total) // block for total in totals}) > 1:
            return f"the last fifth of the first {config['log_episodes']:,} episodes, or of all if they are fewer"
        last = rows.pop()
        first, last = (last - max(1, last // 5)) * block + 1, last * block
        span = f"episodes {first:,} to {last:,}" if first < last else f"episode {last:,}"
        return f"{span} of {'at least ' * (len(totals) > 1)}{min(totals):,}"

    def _sentence(self, name: str) -> str:
        if name in self.sentences:
            return str(self.sentences[name])
        if name.startswith(VERSUS):
            result, _, player = name.partition("_vs_")
            return f"games {'won' if result == 'wins' else 'lost'} against {player}"
        if name == "return":
            whole = "a game against random" if self.wording["players"] == 2 else "an episode"
            return "; ".join(filter(None, [f"mean score in {whole}", self.scoring]))
        if name.startswith(TRAINING) and "runs" in self.result:
            own = "mean score" if name == "training_return" else self._sentence(name.removeprefix(TRAINING))
            return f"{own}, during training, in {self._logged()}"
        return UNEXPLAINED

    def __getitem__(self, name: str) -> Metric:
        is_declared = name in self.wording["shares"] or name.removeprefix(TRAINING) in self.wording["shares"]
        return Metric(name, self._sentence(name), is_declared or is_share(name))
