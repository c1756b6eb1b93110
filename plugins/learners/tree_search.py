"""Monte Carlo tree search, but for how it picks a move to try and what it makes of a new position."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rlkit import Array, BadInput, Learner, Memory, Random, View, combine, put, setting, take

UNTRIED, ENDS = 0, -1  # in place of a child
MOVES, VISITS, POSITION, SIBLING = range(4)  # of a node
TRIES, RETURNS, SCORE, FACTOR, IS_CHANCE, PRIOR = range(6)  # of an edge
MOST_EDGES = 50_000_000


class Tree(Memory):
    """Built anew for every position. Each node has an edge for each legal move.

    A move with chance in it has a child for each position that it has led to; those are linked as siblings.
    """

    def __init__(self, game: Any, nodes: int, salt: int) -> None:
        self.salt, self._rng, self._states, self._size = salt, Random(0), game.shelf(nodes), 0
        self._largest = 1.0  # of the values met, as the unit of the bonus
        self._counts: Array = np.zeros((nodes, 4), np.int64)
        self._moves: Array = np.zeros((nodes + 1, game.move_count), np.uint32)  # the last row is for rollouts
        self._children: Array = np.zeros((nodes, game.move_count), np.int64)
        self._edges: Array = np.zeros((nodes, game.move_count, 6))
        self._path: Array = np.zeros((nodes, 2), np.int64)  # node and edge
        self._gains: Array = np.zeros((nodes, 2))  # the score and the factor, as they came this time


@dataclass(frozen=True)
class TreeSearch(Learner[Tree]):
    trains = False
    needs = {"copyable": "states that can be copied"}
    simulations: int = setting(low=1, high=1_000_000, suggested=True)
    c: float = setting(low=0, high=1e9)

    def new_memory(self, rng: Random) -> Tree:
        nodes = max(self.simulations, self.game.move_count) + 1
        if nodes * self.game.move_count > MOST_EDGES:
            raise BadInput(f"simulations × moves must stay below {MOST_EDGES:,}. Give fewer simulations.")
        return Tree(self.game, nodes, rng.bits(63))

    def values(self, tree: Tree, view: View, out: Array) -> None:
        """The mean return through each move. The same position always gets the same random numbers."""
        tree._rng.state, tree._size = combine(tree.salt, self.game.position(view.state)), 0
        self._add_node(tree, view.state)
        for _ in range(max(self.simulations, self.begin(tree, view.state))):
            self._simulate(tree)
        for place in range(len(out)):
            out[place] = tree._edges[0, place, RETURNS] / tree._edges[0, place, TRIES]

    def _add_node(self, tree: Tree, state: Any) -> int:
        node = tree._size
        put(tree._states, node, state, self.game.example)
        tree._counts[node, MOVES], tree._counts[node, VISITS] = self.game.legal_moves(state, tree._moves[node]), 0
        for edge in range(tree._counts[node, MOVES]):
            tree._children[node, edge] = UNTRIED
            tree._edges[node, edge, TRIES] = tree._edges[node, edge, RETURNS] = 0.0
        tree._size += 1
        return node

    def begin(self, tree: Tree, state: Any) -> int:
        """Prepare the root. Returns how many simulations it takes to give every move a value."""
        raise NotImplementedError

    def select(self, tree: Tree, node: int) -> int:
        """The edge to follow."""
        raise NotImplementedError

    def appraise(self, tree: Tree, node: int, state: Any) -> float:
        """The value of a new node."""
        raise NotImplementedError

    def _factor(self, before: Any, after: Any) -> float:
        if self.game.players == 1:
            return float(self.gamma)
        return 1.0 if self.game.player(before) == self.game.player(after) else -1.0

    def _play(self, tree: Tree, node: int, edge: int) -> tuple[int, float]:
        """Play an edge's move. Returns the node to go on from; or ENDS, and the value of all that follows."""
        game, numbers, luck = self.game, tree._edges[node, edge], tree._rng.state
        state = take(tree._states, node, game.example)
        after, numbers[SCORE], over = game.step(state, int(tree._moves[node, edge]), tree._rng)
        numbers[FACTOR], numbers[IS_CHANCE] = 0.0 if over else self._factor(state, after), tree._rng.state != luck
        first = int(tree._children[node, edge]) or ENDS
        tree._children[node, edge] = child = first
        if over:
            return ENDS, 0.0
        position = game.position(after) if numbers[IS_CHANCE] else 0
        while child != ENDS:
            if tree._counts[child, POSITION] == position:
                return child, 0.0
            child = int(tree._counts[child, SIBLING])
        tree._children[node, edge] = child = self._add_node(tree, after)
        tree._counts[child, POSITION], tree._counts[child, SIBLING] = position, first
        return ENDS, self.appraise(tree, child, after)

    def _simulate(self, tree: Tree) -> None:
        node, length, value = 0, 0, 0.0
        while node != ENDS:
            edge = self.select(tree, node)
            child, numbers = int(tree._children[node, edge]), tree._edges[node, edge]
            if child == UNTRIED or numbers[IS_CHANCE]:
                child, value = self._play(tree, node, edge)
            tree._path[length, 0], tree._path[length, 1] = node, edge
            tree._gains[length, 0], tree._gains[length, 1] = numbers[SCORE], numbers[FACTOR]
            node, length = child, length + 1
        for place in range(length - 1, -1, -1):
            node, edge = int(tree._path[place, 0]), int(tree._path[place, 1])
            value = tree._gains[place, 0] + tree._gains[place, 1] * value
            tree._counts[node, VISITS] += 1
            tree._edges[node, edge, TRIES] += 1
            tree._edges[node, edge, RETURNS] += value
