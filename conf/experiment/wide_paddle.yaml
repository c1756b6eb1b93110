question: Does a wide paddle rescue one-shot feedback on the full state, or does it just make the game easy?
answer: >-
  With the wide paddle, one-shot feedback rises from {hit_rate of oneshot 5} hits to {hit_rate of oneshot 13},
  {hit_rate of oneshot 13 > 0.95 | which meets the goal | which is still short of the goal}; and mere random play
  rises from {hit_rate of random 5} to {hit_rate of random 13}.
show: [hit_rate]
seeds: 20
game: breakout
encoder: exact
hydra.sweeper.params:
  game.paddle: 5,13
  learner: oneshot,random
