n: 3 # how many rewards a target adds up before it uses a value

suggest:
  exploration: epsilon_greedy # it learns the value of its own exploring play, so that play must come to be good
  players=2:
    learner.alpha: 0.5
    learner.final_alpha: 0.0
    exploration.epsilon: 1.0
    exploration.final_epsilon: 0.0
    exploration.decay: 0.8
