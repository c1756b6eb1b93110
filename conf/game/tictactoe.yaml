suggest:
  steps: 800000
  opponent=self: # nothing is left to chance, so there is nothing to average over
    learner.alpha: 1.0
    learner.final_alpha: null
