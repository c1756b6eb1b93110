question: How fast does each kind of feedback learn Breakout, for each reward and each view of the state?
answer: >-
  From the x-difference, one-shot feedback meets the goal {goal_steps of oneshot outcome x_difference} and Q-learning
  {goal_steps of qtable outcome x_difference}. From the full state, one-shot feedback ends with {highest hit_rate of
  oneshot exact} hits at best, and Q-learning meets the goal {goal_steps of qtable outcome exact}, or {goal_steps of
  qtable x_distance exact} with the hint of x_distance.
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
