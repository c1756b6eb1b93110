arms: 10 # each arm's mean is drawn from the standard normal distribution
noise: 1 # the standard deviation of a score around its arm's mean

suggest:
  steps: 10000
  gamma: 1.0
  learner=monte_carlo:
    learner.alpha: null
    learner.final_alpha: null
