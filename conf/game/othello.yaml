suggest:
  learner=value_net:
    steps: 11000000
    openings: 12
    learner.hidden: 32
    learner.rate: 0.02
    learner.final_rate: 0.0
    learner.trace_decay: 0.6
    exploration.epsilon: 0.15 # it has to lose all its discs now and then, to learn that it can
