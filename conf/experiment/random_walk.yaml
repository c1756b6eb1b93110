question: Which predicts a random walk's values sooner, Monte Carlo or TD(0), which is what qtable does here? (Sutton and Barto, example 6.2)
answer: >-
  {lowest value_error of monte_carlo > lowest value_error of qtable | TD(0) does | TD(0) is not clearly ahead}: at
  their best learning rates, its values are off by {lowest value_error of qtable} in the end, and Monte Carlo's by
  {lowest value_error of monte_carlo}.
show: [value_error]
seeds: 100
episodes: 100
evaluate_episodes: 5
game: random_walk
learner.initial: 0.5
hydra.sweeper.params:
  learner: qtable,monte_carlo
  learner.alpha: 0.01,0.03,0.05,0.1
