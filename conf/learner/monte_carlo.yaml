alpha: 0.1 # the learning rate; constant if you give it alone; null: the mean of all returns
first_visit: true # false: every visit of a move in an episode counts, not only the first

suggest:
  exploration: epsilon_greedy # it learns the value of its own exploring play, so that play must come to be good
  players=2:
    steps: 2000000
    learner.alpha: 0.2
    learner.final_alpha: 0.0
    exploration.epsilon: 1.0
    exploration.final_epsilon: 0.0
    exploration.decay: 0.8
