question: On the same few steps, does a net learn from the full state sooner than a table?
answer: >-
  {hit_rate of qnet > hit_rate of qtable | Yes | Not clearly}: the net hits back {hit_rate of qnet} of the balls, and
  the table {hit_rate of qtable}.
show: [hit_rate]
seeds: 10
steps: 50000
game: breakout
encoder: exact
hydra.sweeper.params:
  learner: qtable,qnet
