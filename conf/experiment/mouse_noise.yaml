question: Does the mouse learn anything without noise on its outputs?
show: [green_rate, green_share]
seeds: 20
game: mouse
hydra.sweeper.params:
  exploration: noise,greedy
