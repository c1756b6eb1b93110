question: Does the mouse oversteer when its weights may grow without limit?
show: [green_rate, green_share]
seeds: 20
game: mouse
hydra.sweeper.params:
  learner.clip: 0.5,inf
