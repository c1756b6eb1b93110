question: How well does a value net with search play Connect Four after some minutes on one core?
answer: >-
  It beats a minimax that looks {highest depth_beaten} moves ahead, and wins {highest wins_vs_minimax} of its games
  against the usual one.
game: connect4
learner: value_net
learner.hidden: 256
steps: 90000000
search: mcts
