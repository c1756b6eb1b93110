heaps: [3, 4, 5] # the sticks in each heap
misere: false # true: whoever takes the last stick loses
max_take: null # the most sticks that one move may take; null: a whole heap

suggest: # the budget follows the size of the heaps
  restarts: 0.5 # from the start alone, positions behind a rare move are seldom met
  opponent=self: # nothing is left to chance, so there is nothing to average over
    learner.alpha: 1.0
    learner.final_alpha: null
