question: Can the mouse learn to seek green and red, and to avoid brown, which is both at once?
show: [return, green_rate, red_rate, brown_share]
seeds: 20
game: mouse
game.plants: [{ x: 50, y: 50, colour: [green, red, brown] }]
game.red_taste: 1
hydra.sweeper.params:
  encoder: eyes,exclusive_colours
