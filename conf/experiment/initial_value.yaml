question: Does Breakout still get learned when every value starts at 1 in place of 0?
answer: >-
  {hit_rate of 1 > 0.95 | Yes | No}: starting at 1 it ends with {hit_rate of 1} hits and meets the goal {goal_steps of
  1}; starting at 0, with {hit_rate of 0} and {goal_steps of 0}.
show: [hit_rate]
seeds: 20
steps: 2000000
encoder: exact
game: breakout
gamma: 0.5
learner.alpha: 0.75
exploration: epsilon_greedy
exploration.epsilon: 0.05
hydra.sweeper.params:
  learner.initial: 0,1
