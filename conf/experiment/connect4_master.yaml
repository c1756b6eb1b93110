question: How well does a value net with search play Connect Four after some minutes on one core?
game: connect4
learner: value_net
learner.hidden: 256
steps: 90000000
search: mcts
