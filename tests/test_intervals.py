"""95% intervals hold the truth about 95 times in 100, and show no digit that they do not bear out."""

import numpy as np
import pytest
from helpers import over_seeds, train
from scipy import stats

from rlkit.display.figures import with_interval
from rlkit.display.meanings import Meanings
from rlkit.display.report.curves import over_training
from rlkit.display.verdict import verdict
from rlkit.grading.intervals import Estimate, of_batches, of_count, of_mean
from rlkit.sweeps.statistics import estimate


@pytest.mark.parametrize("seeds", [2, 3, 5, 20])
@pytest.mark.parametrize(("draw", "truth"), [("normal", 0), ("uniform", 0.5)])
def test_coverage_over_seeds(seeds, draw, truth):
    found = [of_mean(values) for values in getattr(np.random.default_rng(0), draw)(size=(2000, seeds))]
    assert np.mean([each.low <= truth <= each.high for each in found]) == pytest.approx(0.945, abs=0.03)


def test_known_intervals():
    assert of_mean(np.array([1.0, 2, 3]))[:3] == pytest.approx((2, -0.4841, 4.4841), abs=1e-4)
    for wins, games in [(0, 20), (7, 20), (200, 200)]:
        assert of_count(wins, games)[1:3] == pytest.approx(stats.binomtest(wins, games).proportion_ci(method="wilson"))
    values = np.array([1.0, 4, 2, 8, 5])
    found = of_batches(np.ones(5), values[:, None], lambda means: {"mean": means[0]})
    assert found["mean"] == pytest.approx((*of_mean(values)[:3], 5))


def test_coverage_of_a_sampled_grade():
    """Half the episodes go left, where the mean score is −0.1."""
    runs = train("game=max_bias learner=random seeds=400 grade_episodes=100").runs
    for metric, truth in [("return", -0.05), ("left_share", 0.5)]:
        samples = [run["samples"][metric] for run in runs]
        assert np.mean([each["low"] <= truth <= each["high"] for each in samples]) == pytest.approx(0.95, abs=0.03)


def test_a_chart_ends_in_the_tables_interval():
    run = train("game=nim steps=300 seeds=3")
    curve, table = (
        over_training(run.curves, "return"),
        estimate(run.result, "return", np.array(over_seeds(run, "return"))),
    )
    assert (curve.mean[-1], curve.low[-1], curve.high[-1]) == pytest.approx(table[:3]) and table.low < table.high


def test_each_sampled_figure_has_its_own_number_of_games():
    run = train("game=connect4 learner=qtable steps=0 grade_episodes=300 evaluate_every=0")
    lines = {name: f"{value} {meaning}" for name, value, meaning in verdict(run).figures}
    assert lines["return"].endswith("from 300 games") and lines["wins_vs_minimax"].endswith("from 200 games")
    assert all(" to " in line for name, line in lines.items() if name != "depth_beaten")


@pytest.mark.parametrize(
    ("metric", "found", "text"),
    [
        ("return", (-0.10012, -0.37, 0.1711), "-0.10 (-0.37 to 0.17)"),
        ("return", (1234.5, 834.5, 1634.5), "1,200 (800 to 1,600)"),
        ("wins_vs_random", (0.35, 0.1812, 0.5671), "35% (18% to 57%)"),
        ("return", (0.74419, None, None), "0.744"),
    ],
)
def test_digits_follow_the_interval(metric, found, text):
    assert with_interval(Meanings({})[metric], Estimate(*found)) == text
