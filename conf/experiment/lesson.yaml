question: Do the lesson's own settings learn Nim and Tic-Tac-Toe against a fixed opponent?
show: [return, losses_vs_minimax, unbeatable, optimal_moves]
seeds: 20
episodes: 50000
gamma: 0.5
restarts: 0
learner: qtable
learner.alpha: 0.75
exploration: epsilon_greedy
exploration.epsilon: 0.05
hydra.sweeper.params:
  game: nim,tictactoe
  opponent: random,minimax
