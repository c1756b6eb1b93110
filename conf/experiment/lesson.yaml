question: Do the lesson's own settings learn Nim and Tic-Tac-Toe against a fixed opponent?
answer: >-
  {highest optimal_moves > 0.999 | In at least one case they learn it all | Only in part}. Trained against minimax,
  the agent loses {losses_vs_minimax of tictactoe minimax} of its Tic-Tac-Toe games against minimax, and
  {losses_vs_minimax of nim minimax} in Nim, where even a perfect player loses every game as the second player.
  Trained against random, it loses {losses_vs_minimax of tictactoe random} and {losses_vs_minimax of nim random}.
show: [-losses_vs_minimax, return, optimal_moves]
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
