from typing import Any

from rlkit import Array, Encoder, compiled


@compiled
class Symmetric(Encoder):
    """Positions that are turned, mirrored or reordered copies of each other share their values."""

    name = "symmetric"
    needs = {"canonical": "symmetries"}

    def key(self, state: Any) -> int:
        key: int = self.game.key(self.game.canonical(state)[0])
        return key

    def in_words(self, state: Any) -> str:
        return f"{self.game.describe(self.game.canonical(state)[0])}, which stands for all its copies"

    def columns(self, state: Any, moves: Array, out: Array) -> Array:
        symmetry = self.game.canonical(state)[1]
        for place in range(len(moves)):
            out[place] = self.game.canonical_move(symmetry, int(moves[place]))
        return out

    def features(self, state: Any, out: Array) -> None:
        self.game.bounds.features(self.game.observe(self.game.canonical(state)[0]), out)
