question: Is it enough to rate only the last move before a win or a loss?
show: [optimal_moves, unbeatable, return]
seeds: 20
gamma: 0.5
hydra.sweeper.params:
  game: nim,tictactoe
  learner: oneshot,qtable
