question: How fast does each kind of feedback learn Breakout, for each reward and each view of the state?
show: [hit_rate]
seeds: 20
steps: 500000
game: breakout
gamma: 0.5
learner.alpha: 0.75
exploration: epsilon_greedy
exploration.epsilon: 0.05
hydra.sweeper.params:
  learner: oneshot,qtable
  reward: x_distance,ball_distance,outcome
  encoder: x_difference,exact
