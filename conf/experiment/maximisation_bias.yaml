question: Does Q-learning mistake luck for merit, and does Double Q-learning avoid it? (Sutton and Barto, example 6.7)
show: [-training_left_share, left_share]
seeds: 500
episodes: 300
log_episodes: 300
evaluate_every: 0
game: max_bias
gamma: 1
learner.alpha: 0.1
exploration: epsilon_greedy
exploration.epsilon: 0.1
hydra.sweeper.params:
  learner: qtable,double_q
