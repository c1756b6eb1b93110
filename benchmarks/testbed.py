"""The ten-armed testbed, against NumPy code that steps all seeds at once."""

import time

import numpy as np
from measuring import Command, compare, seconds_of

SEEDS, STEPS, ARMS = 2000, 1000, 10


def with_numpy():
    began, rng, rows = time.perf_counter(), np.random.default_rng(0), np.arange(SEEDS)
    for epsilon in (0, 0.01, 0.1):
        means, (values, counts) = rng.normal(size=(SEEDS, ARMS)), np.zeros((2, SEEDS, ARMS))
        curve, best = np.zeros((STEPS, 2)), means.argmax(axis=1)
        for step in range(STEPS):
            greedy = (values + 1e-9 * rng.random(values.shape)).argmax(axis=1)
            arms = np.where(rng.random(SEEDS) < epsilon, rng.integers(ARMS, size=SEEDS), greedy)
            rewards = means[rows, arms] + rng.normal(size=SEEDS)
            counts[rows, arms] += 1
            values[rows, arms] += (rewards - values[rows, arms]) / counts[rows, arms]
            curve[step] = rewards.mean(), (arms == best).mean()
    return time.perf_counter() - began + seconds_of("-c", "import numpy")[0]


if __name__ == "__main__":
    compare("the whole command / NumPy", lambda: Command("-m experiment=bandit_testbed").seconds, with_numpy, "≤ 3")
