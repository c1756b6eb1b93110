question: How short does SARSA's way through the wind get, with and without diagonal moves? (Sutton and Barto, example 6.5)
answer: >-
  While still exploring, SARSA's way takes {training_length of false} steps, or {training_length of true} with
  diagonal moves. Without exploring, a typical seed {median arrival_rate of false > 0.5 | takes {median path_length of
  false} steps | never arrives}, and with diagonal moves it {median arrival_rate of true > 0.5 | takes {median
  path_length of true} steps | never arrives}.
show: [-training_length, optimal_return]
seeds: 50
episodes: 200
log_episodes: 200
game: windy
learner: sarsa
gamma: 1
learner.alpha: 0.5
exploration: epsilon_greedy
exploration.epsilon: 0.1
hydra.sweeper.params:
  game.king_moves: false,true
