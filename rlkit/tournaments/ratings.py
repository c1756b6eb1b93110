"""Each player's share of the points and its Elo rating, with their intervals."""

import math

import numpy as np

from rlkit.compiler.primitives import Array
from rlkit.grading.intervals import Estimate, Z, of_batches
from rlkit.tournaments.pairings import Results

MEAN, ELO = 1500.0, 400 / math.log(10)
EXACT_GAMES = 100  # that an exact result counts as, beside the added draw


def points_of(wins: Array) -> Array:
    """From the shares of wins. A draw is half a point."""
    return np.array((1 + wins - wins.T) / 2)


def fitted(points: Array, games: float) -> tuple[Array, Array]:
    """The most likely ratings, by Newton's method, and their standard errors if all games were independent.

    Each pair gets one more game, a draw. Otherwise a player that never loses would have no finite rating.
    """
    points, strengths = (games * points + 0.5) / (games + 1), np.zeros(len(points))
    for _ in range(100):
        expected = 1 / (1 + np.exp(strengths[None] - strengths[:, None]))
        weights = expected * (1 - expected)
        spread = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / len(points)) - 1 / len(points)
        strengths += (change := spread @ (points - expected).sum(axis=1))
        if abs(change).max() < 1e-10:
            break
    return MEAN + ELO * strengths, ELO * np.sqrt(np.diag(spread) / (games + 1))


def rated(results: Results, is_exact: bool) -> list[tuple[Estimate, Estimate]]:
    """The score and the rating of each player."""
    count, games = results.wins.shape[1], EXACT_GAMES if is_exact else int(results.games.sum())

    def figures(wins: list[float]) -> dict[str, float]:
        points = points_of(np.reshape(wins, (count, count)))
        scores, ratings = ((points.sum(axis=1) - 0.5) / (count - 1)).round(12), fitted(points, games)[0].round(6)
        return {
            f"{place}{name}": value
            for name, each in (("_share", scores), ("", ratings))
            for place, value in enumerate(each.tolist())
        }

    found = of_batches(results.games, results.wins.reshape(len(results.games), -1), figures)
    pairs = [(found[f"{place}_share"], found[str(place)]) for place in range(count)]
    if is_exact:
        return [(Estimate(*[score.mean] * 3), Estimate(*[elo.mean] * 3)) for score, elo in pairs]  # type: ignore[arg-type]
    # The openings show no spread where a player wins them all, so an interval is at least the fit's own.
    errors = fitted(points_of(results.wins.sum(axis=0) / games), games)[1].tolist()
    reaches = [max(Z * error, (elo.high or elo.mean) - elo.mean) for error, (_, elo) in zip(errors, pairs)]
    return [
        (score, elo._replace(low=elo.mean - reach, high=elo.mean + reach))
        for (score, elo), reach in zip(pairs, reaches)
    ]
