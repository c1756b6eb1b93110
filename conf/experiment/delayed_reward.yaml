question: Is it enough to rate only the last move before a win or a loss?
answer: >-
  {optimal_moves of nim qtable > optimal_moves of nim oneshot | No | These runs do not tell}: rating only the last
  move finds a best move in {optimal_moves of nim oneshot} of Nim's positions and {optimal_moves of tictactoe oneshot}
  of Tic-Tac-Toe's, where Q-learning does in {optimal_moves of nim qtable} and {optimal_moves of tictactoe qtable}.
show: [optimal_moves, losses_vs_minimax, return]
seeds: 20
gamma: 0.5
hydra.sweeper.params:
  game: nim,tictactoe
  learner: oneshot,qtable
