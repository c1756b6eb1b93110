question: Does the mouse oversteer when its weights may grow without limit?
answer: >-
  {green_rate of 0.5 > green_rate of inf | Yes | Not clearly}: without a limit it touches the green plant {green_rate
  of inf} times in 1,000 steps, against {green_rate of 0.5} with one.
show: [green_rate, green_share]
seeds: 20
game: mouse
hydra.sweeper.params:
  learner.clip: 0.5,inf
