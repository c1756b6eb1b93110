"""Board games as a user would write them."""

from dataclasses import dataclass

import rlkit


@dataclass(frozen=True)
class Race(rlkit.Game):
    """Walk one cell, or roll for 0, 2 or 3; a 3 gives another turn. Who arrives first scores `prize`."""

    players, move_count, max_steps, board_shape, cell_kinds = 2, 2, 200, (2, 7), 2
    observation = rlkit.Number("first", 0, 6), rlkit.Number("second", 0, 6), rlkit.Number("seat", 0, 1)
    prize: float = 1.0

    def start(self, rng):
        return 0, 0, 0

    def player(self, state):
        return state[2]

    def cells(self, state):
        return [int(state[seat] == cell) for seat in range(2) for cell in range(7)]

    def gone(self, state, length):
        places, seat = list(state[:2]), state[2]
        places[seat] += length
        arrives = places[seat] > 6
        places[seat] = min(places[seat], 6)
        return (*places, seat if length == 3 else 1 - seat), self.prize * arrives, arrives

    def step(self, state, move, rng):
        return self.gone(state, (0, 0, 0, 2, 3)[rng.below(5)] if move else 1)

    def outcomes(self, state, move, rng):
        lengths = {0: 0.6, 2: 0.2, 3: 0.2} if move else {1: 1.0}
        return [(chance, *self.gone(state, length)) for length, chance in lengths.items()]


@dataclass(frozen=True)
class Row(rlkit.Game):
    """Fill three cells in turn, from the left. Move 1 scores a point, and move 0 does not."""

    move_count, board_shape, players = 2, (1, 3), 2
    observation = tuple(rlkit.Number(str(cell), 0, 2) for cell in range(3))
    cap: int = 3

    @property
    def max_steps(self):
        return self.cap

    def start(self, rng):
        return 0, 0, 0

    def player(self, state):
        return (3 - state.count(0)) % 2

    def cells(self, state):
        return state

    def step(self, state, move, rng):
        cell = state.index(0)
        return (*state[:cell], 1 + move, *state[cell + 1 :]), move, cell == 2


class Strip(rlkit.Game):
    """Far too many positions for a table."""

    players, move_count, board_shape = 2, 12, (1, 12)
    observation = tuple(rlkit.Number(str(cell), 0, 2) for cell in range(12))

    def start(self, rng):
        return (0,) * 12

    def player(self, state):
        return state.count(0) % 2

    def is_legal(self, state, move):
        return state[move] == 0

    def cells(self, state):
        return state

    def step(self, state, move, rng):
        after = (*state[:move], 1 + self.player(state), *state[move + 1 :])
        return after, 0, 0 not in after
