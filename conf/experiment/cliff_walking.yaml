question: Who falls off the cliff more while exploring, and who finds the shortest way? (Sutton and Barto, example 6.6)
show: [training_return, arrival_rate]
seeds: 100
episodes: 500
log_episodes: 500
game: cliff
gamma: 1
learner.alpha: 0.5
exploration: epsilon_greedy
exploration.epsilon: 0.1
hydra.sweeper.params:
  learner: qtable,sarsa
