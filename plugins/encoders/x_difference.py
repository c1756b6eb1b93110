from typing import Any

from rlkit import Array, Encoder, compiled


@compiled
class XDifference(Encoder):
    """Only how far the ball is to the left or right of the paddle."""

    name = "x_difference"
    lossless = False
    needs = {"ball_offset": "a ball and a paddle"}

    def key(self, state: Any) -> int:
        key: int = self.game.ball_offset(state)[0] + self.game.width - 1
        return key

    def describe(self, state: Any) -> str:
        return str(self.game.ball_offset(state)[0])

    def in_words(self, state: Any) -> str:
        return f"x-difference {self.describe(state).replace('-', '−')}"

    @property
    def feature_count(self) -> int:
        return int(2 * self.game.width - 1)

    def features(self, state: Any, out: Array) -> None:
        out[:] = 0.0
        out[self.key(state)] = 1.0
