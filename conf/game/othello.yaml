suggest:
  learner=value_net:
    steps: 8000000
    openings: 8
