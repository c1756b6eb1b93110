suggest:
  steps: 2000000
  gamma: 1.0
  learner.alpha: 0.01
  learner=monte_carlo:
    steps: 15000000
    learner.alpha: null
    learner.final_alpha: null
    exploration.epsilon: 0.1
    exploration.final_epsilon: null
