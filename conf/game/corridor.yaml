suggest:
  learner: reinforce
  gamma: 1.0
  learner=reinforce:
    learner.alpha: 0.0002
    learner.beta: 0.01
