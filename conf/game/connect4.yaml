width: 7 # columns
height: 6 # rows; width × (height + 1) may be 62 at most

suggest: # the budget follows the size of the board
  restarts: 0.9 # from the empty board alone, self-play never meets the rare positions
  opponent=self: # nothing is left to chance, so there is nothing to average over
    learner.alpha: 1.0
    learner.final_alpha: null
