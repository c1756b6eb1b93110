question: Does the mouse learn anything without noise on its outputs?
answer: >-
  {green_share of greedy > 0.6 | Yes | No}: without noise, {green_share of greedy} of the plants that it touches are
  green, against {green_share of noise} with noise.
show: [green_rate, green_share]
seeds: 20
game: mouse
hydra.sweeper.params:
  exploration: noise,greedy
