states: 5 # between the two ends

suggest:
  steps: 20000
  gamma: 1.0
  learner=monte_carlo:
    learner.first_visit: false
