question: Who falls off the cliff more while exploring, and who finds the shortest way? (Sutton and Barto, example 6.6)
answer: >-
  While exploring, Q-learning {training_return of sarsa > training_return of qtable | falls more often and scores less
  | does not clearly score less} than SARSA: {training_return of qtable} against {training_return of sarsa}.
  Afterwards its typical way {median arrival_rate of qtable > 0.5 | takes {median path_length of qtable} steps | never
  arrives}, and SARSA's {median arrival_rate of sarsa > 0.5 | takes {median path_length of sarsa} steps | never
  arrives}.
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
