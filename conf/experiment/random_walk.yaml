question: Which predicts a random walk's values sooner, Monte Carlo or TD(0), which is what qtable does here? (Sutton and Barto, example 6.2)
show: [value_error]
seeds: 100
episodes: 100
evaluate_episodes: 5
game: random_walk
learner.initial: 0.5
hydra.sweeper.params:
  learner: qtable,monte_carlo
  learner.alpha: 0.01,0.03,0.05,0.1
