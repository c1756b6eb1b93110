question: How well does a value net with search play Connect Four after some minutes on one core?
game: connect4
learner: value_net
learner.hidden: 128
steps: 140000000
search: mcts
