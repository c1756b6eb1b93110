question: Does a wide paddle rescue one-shot feedback on the full state, or does it just make the game easy?
show: [hit_rate]
seeds: 20
game: breakout
encoder: exact
hydra.sweeper.params:
  game.paddle: 5,13
  learner: oneshot,random
