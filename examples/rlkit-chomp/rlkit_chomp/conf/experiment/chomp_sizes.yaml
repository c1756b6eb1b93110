question: How much longer does a wider bar take to learn?
seeds: 10
game: chomp
hydra.sweeper.params:
  game.columns: 3,5,7
