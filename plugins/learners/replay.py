"""What `qnet` keeps of earlier steps, and the scaling of their inputs."""

import math

import numpy as np

from rlkit import Array, Memory, vectorised

FARTHEST = 10.0  # standard deviations


class Replay(Memory):
    """A ring of the latest steps."""

    def __init__(self, size: int, inputs: int, outputs: int) -> None:
        self.count, self.largest_reward = 0, 1.0
        self.before: Array = np.zeros((size, inputs), np.float32)
        self.after: Array = np.zeros((size, inputs), np.float32)
        self.column: Array = np.zeros(size, np.uint32)
        self.reward: Array = np.zeros(size)
        self.discount: Array = np.zeros(size)
        self.is_legal: Array = np.zeros((size, outputs), bool)
        self.follows: Array = np.zeros(size, bool)  # it goes on from the step before, with a best move
        self.is_open = False  # the latest step has not ended its episode

    def from_older_save(self) -> None:
        """Its steps were learned from one at a time."""

    def stretch(self, first: int, most: int) -> tuple[int, float, float]:
        """Up to `most` steps in a row: the last one, their discounted rewards, and the weight of what follows."""
        size, last, reward, discount = len(self.column), first, self.reward[first], self.discount[first]
        for _ in range(most - 1):
            later = last + 1 if last + 1 < size else 0
            if later == self.count % size or not self.follows[later]:
                break
            last, reward, discount = later, reward + discount * self.reward[later], discount * self.discount[later]
        return last, reward, discount


class Scaling(Memory):
    """Each input's mean and spread so far. One that has only been 0 or 1 is left as it is."""

    def __init__(self, inputs: int) -> None:
        self.count = 0
        self.mean: Array = np.zeros(inputs)
        self.squares: Array = np.zeros(inputs)  # the sum of the squared distances from the mean
        self.is_graded: Array = np.zeros(inputs, bool)
        self.shift: Array = np.zeros(inputs, np.float32)
        self.factor: Array = np.ones(inputs, np.float32)
        self.reach: Array = np.full(inputs, np.inf, np.float32)

    def add(self, inputs: Array) -> None:
        self.count += 1
        for place in range(len(inputs)):
            number = float(inputs[place])
            distance = number - self.mean[place]
            self.mean[place] += distance / self.count
            self.squares[place] += distance * (number - self.mean[place])
            self.is_graded[place] |= number not in (0.0, 1.0)
            if self.is_graded[place]:
                spread = math.sqrt(self.squares[place] / self.count) or max(abs(number), 1.0)
                self.shift[place], self.factor[place], self.reach[place] = self.mean[place], 1 / spread, FARTHEST


@vectorised
def scale(scaling: Scaling, inputs: Array, out: Array) -> None:
    for place in range(len(out)):
        reach = scaling.reach[place]
        out[place] = min(max((inputs[place] - scaling.shift[place]) * scaling.factor[place], -reach), reach)
