import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rlkit import BadInput, Box, Disc, Game, Number, Random, Scene, Share, compiled, setting

WIDTH, HEIGHT = 17, 12
MOST_TOUCHES = 100


class Flight(NamedTuple):
    paddle: int  # its centre
    x: int
    y: int  # 0 is the paddle's row
    dx: int
    dy: int
    touches: int


@compiled
@dataclass(frozen=True)
class Breakout(Game[Flight]):
    """Be under the ball when it comes down. An episode is one serve."""

    name = "breakout"
    move_count = 3
    max_steps = 2 * (HEIGHT - 1) + MOST_TOUCHES
    width = WIDTH
    score_meaning = "a hit scores 1, and a miss −1"
    metric_meanings = {"hit_rate": Share("balls that it hits back"), "touches": "how often it touches one ball"}
    arrow_keys = {"up": "stay", "down": "stay"}
    paddle: int = setting(low=1, high=WIDTH)
    rolling_bug: bool = setting()

    def validate(self) -> None:
        if self.paddle % 2 == 0:
            raise BadInput(f"game.paddle={self.paddle} must be odd, so that the paddle has a centre cell.")

    def _serve(self, number: int) -> Flight:
        return Flight(number // 2 // WIDTH, number // 2 % WIDTH, 0, number % 2 * 2 - 1, 1, 0)

    def start(self, rng: Random) -> Flight:
        return self._serve(rng.below(2 * WIDTH * WIDTH))

    def starts(self, rng: Random) -> list[tuple[float, Flight]]:
        return [(1 / (2 * WIDTH * WIDTH), self._serve(number)) for number in range(2 * WIDTH * WIDTH)]

    def step(self, state: Flight, move: int, rng: Random) -> tuple[Flight, float, bool]:
        paddle = min(max(state.paddle + 2 * (move - 1), 0), WIDTH - 1)
        dx = state.dx if 0 <= state.x + state.dx < WIDTH else -state.dx
        x, y = state.x + dx, max(state.y + state.dy, 0)
        dy = -1 if y == HEIGHT - 1 else state.dy
        if y > 0:
            return Flight(paddle, x, y, dx, dy, 0), 0.0, False
        along, reach = (x - paddle) * dx, self.paddle // 2
        if abs(along) > reach:
            return Flight(paddle, x, y, dx, dy, state.touches), -1.0, True
        touches = state.touches + 1
        caught = self.rolling_bug and (along == -reach or state.touches > 0)
        rolls = caught and along < reach and touches < MOST_TOUCHES
        return Flight(paddle, x, y, dx, dy, touches), 0.0 if rolls else 1.0, not rolls

    @property
    def observation(self) -> list[Number]:
        places = [Number("paddle", 0, WIDTH - 1), Number("ball x", 0, WIDTH - 1), Number("ball y", 0, HEIGHT - 1)]
        return [*places, Number("rightward", 0, 1), Number("upward", 0, 1)]

    def observe(self, state: Flight) -> tuple[int, ...]:
        return state.paddle, state.x, state.y, int(state.dx > 0), int(state.dy > 0)

    def ball_offset(self, state: Flight) -> tuple[int, int]:
        """Where the ball is, seen from the paddle's centre."""
        return state.x - state.paddle, state.y

    def touches(self, state: Flight) -> int:
        return state.touches

    def rule(self, state: Flight) -> int:
        """Move towards the ball."""
        return 1 + int(state.x > state.paddle) - int(state.x < state.paddle)

    @property
    def goal(self) -> dict[str, float]:
        return {"hit_rate": 0.95}

    def tally(self, before: Flight, after: Flight, score: float) -> tuple[float, ...]:
        return max(score, 0.0), float(after.touches - before.touches)

    def metrics(self, tallies: Sequence[float]) -> dict[str, float]:
        return {"hit_rate": tallies[0], "touches": tallies[1]}

    def remark_on(self, metrics: Mapping[str, float]) -> str:
        if metrics["touches"] < 2:
            return ""
        return f"It has found the bug: it lets one ball roll along the paddle for {metrics['touches']:.0f} touches."

    def why_over(self, state: Flight, score: float) -> str:
        return "the paddle hit the ball back" if score > 0 else "the paddle missed the ball"

    def move_name(self, move: int) -> str:
        return ("left", "stay", "right")[move]

    def describe(self, state: Flight) -> str:
        way = f"{'right' if state.dx > 0 else 'left'},{'up' if state.dy > 0 else 'down'}"
        return f"{state.paddle},{state.x},{state.y},{way}"

    def parse(self, text: str) -> Flight:
        if found := re.fullmatch(r"(\d+),(\d+),(\d+),(left|right),(up|down)", text.replace(" ", "")):
            paddle, x, y = map(int, found.groups()[:3])
            dx, dy = 1 if found[4] == "right" else -1, 1 if found[5] == "up" and y < HEIGHT - 1 else -1
            if max(paddle, x) < WIDTH and y < HEIGHT:
                return Flight(paddle, x, y, dx, dy, 0)
        raise BadInput(
            f"'{text}' is no position. Type the paddle (0-16), the ball's x and y (0-11) and its way: 8,3,5,left,down"
        )

    def picture(self, state: Flight) -> Scene:
        left, right = max(state.paddle - self.paddle // 2, 0), min(state.paddle + self.paddle // 2 + 1, WIDTH)
        ball = Disc(state.x + 0.5, HEIGHT - state.y - 0.5, 0.5, "orange")
        shapes = Box(0, 0, WIDTH, HEIGHT + 1, "faint"), Box(left, HEIGHT, right - left, 0.7, "blue"), ball
        return Scene(
            WIDTH, HEIGHT + 1, shapes, f"touches: {state.touches}" if self.rolling_bug else "", (ball.x, ball.y)
        )
