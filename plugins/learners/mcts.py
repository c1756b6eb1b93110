import math
from dataclasses import dataclass
from typing import Any

from rlkit import Search, compiled, highest, setting
from rlkit_plugins.learners.tree_search import MOVES, PRIOR, RETURNS, TRIES, UNTRIED, VISITS, Tree, TreeSearch

TEMPERATURE = 0.25  # of the softmax that turns the agent's values into priors
EVEN_SHARE = 0.1  # of the priors, which all moves get alike


@compiled
@dataclass(frozen=True)
class MonteCarloTreeSearch(TreeSearch):
    """Baseline: Monte Carlo tree search (UCT) with random rollouts."""

    name = "mcts"
    rollout: int = setting(low=0, high=1_000_000, suggested=True)

    @property
    def search_steps(self) -> float:
        return float(self.simulations * (1 + min(self.rollout, self.game.max_steps)))

    def begin(self, tree: Tree, state: Any) -> int:
        return int(tree._counts[0, MOVES])

    def select(self, tree: Tree, node: int) -> int:
        """An untried move while there is one, and then the highest upper confidence bound."""
        count, visits = int(tree._counts[node, MOVES]), tree._counts[node, VISITS]
        if visits < count:
            edge = tree._rng.below(count)
            while tree._children[node, edge] != UNTRIED:
                edge = (edge + 1) % count
            return edge
        best, chosen, spread = -math.inf, 0, self.c * math.sqrt(math.log(visits))
        for edge in range(count):
            share = 1 / tree._edges[node, edge, TRIES]
            bound = tree._edges[node, edge, RETURNS] * share + spread * math.sqrt(share)
            best, chosen = (bound, edge) if bound > best else (best, chosen)
        return chosen

    def appraise(self, tree: Tree, node: int, state: Any) -> float:
        total, weight, moves = 0.0, 1.0, tree._moves[len(tree._moves) - 1]
        for _ in range(self.rollout):
            move = int(moves[tree._rng.below(self.game.legal_moves(state, moves))])
            after, score, over = self.game.step(state, move, tree._rng)
            total += weight * score
            if over:
                return float(total)
            state, weight = after, weight * self._factor(state, after)
        return float(total + weight * self.game.estimate(state))


@compiled
class GuidedTreeSearch(Search, TreeSearch):
    """Monte Carlo tree search (PUCT) that tries the agent's favourite moves first, and trusts its values."""

    name = "mcts"

    @property
    def search_steps(self) -> float:
        return float(self.simulations * self.game.move_count)

    def begin(self, tree: Tree, state: Any) -> int:
        tree._largest = 1.0
        self.appraise(tree, 0, state)
        return 0

    def select(self, tree: Tree, node: int) -> int:
        """The highest mean return + c × prior × √(visits of the node) / tries."""
        best, chosen, spread = -math.inf, 0, self.c * tree._largest * math.sqrt(tree._counts[node, VISITS] + 1)
        for edge in range(tree._counts[node, MOVES]):
            numbers = tree._edges[node, edge]
            bound = (numbers[RETURNS] + spread * numbers[PRIOR]) / numbers[TRIES]
            best, chosen = (bound, edge) if bound > best else (best, chosen)
        return chosen

    def appraise(self, tree: Any, node: int, state: Any) -> float:
        """The agent's value of a move counts as its first try."""
        values, edges, total = tree.guide.values_in(state), tree._edges[node], 0.0
        best = highest(values)
        tree._largest = max(tree._largest, abs(best))
        for edge in range(len(values)):
            edges[edge, TRIES], edges[edge, RETURNS] = 1.0, values[edge]
            edges[edge, PRIOR] = math.exp((values[edge] - best) / (TEMPERATURE * tree._largest))
            total += edges[edge, PRIOR]
        for edge in range(len(values)):
            edges[edge, PRIOR] = (1 - EVEN_SHARE) * edges[edge, PRIOR] / total + EVEN_SHARE / len(values)
        return best
