suggest:
  learner=value_net:
    steps: 14000000
    openings: 8
