suggest:
  players=2: # the same move is the last before both wins and losses, so it has to average
    learner.alpha: 0.75
