question: On the same few steps, does a net learn from the full state sooner than a table?
show: [hit_rate]
seeds: 10
steps: 50000
game: breakout
encoder: exact
hydra.sweeper.params:
  learner: qtable,qnet
