question: Can the mouse learn to seek green and red, and to avoid brown, which is both at once?
answer: >-
  {return of eyes > 5 | Yes | Not with the article's net}: with its eyes, {brown_share of eyes} of the plants that it
  touches are brown. With an input of its own for brown, that is {brown_share of exclusive_colours}.
show: [-brown_share, green_rate, red_rate, return]
seeds: 20
game: mouse
game.plants: [{ x: 50, y: 50, colour: [green, red, brown] }]
game.red_taste: 1
hydra.sweeper.params:
  encoder: eyes,exclusive_colours
