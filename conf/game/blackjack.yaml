suggest:
  steps: 2000000
  gamma: 1.0
  learner.alpha: 0.01
  learner=monte_carlo:
    steps: 5000000
    learner.alpha: null
    learner.final_alpha: null
    exploration.epsilon: 0.5
    exploration.final_epsilon: 0.02
