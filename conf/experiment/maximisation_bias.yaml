question: Does Q-learning mistake luck for merit, and does Double Q-learning avoid it? (Sutton and Barto, example 6.7)
answer: >-
  {training_left_share of qtable > training_left_share of double_q | Yes | Not clearly}: late in training, Q-learning
  goes left, to the losing bets, in {training_left_share of qtable} of its episodes, and Double Q-learning in
  {training_left_share of double_q}.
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
