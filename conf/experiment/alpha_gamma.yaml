question: Which learning rate and discount learn Breakout best, from the x-difference alone?
answer: >-
  The highest hit rate is {highest hit_rate}, with {who has highest hit_rate}. The lowest is {lowest hit_rate}, with
  {who has lowest hit_rate}.
show: [hit_rate]
seeds: 20
steps: 200000
game: breakout
encoder: x_difference
exploration.epsilon: 0.05
hydra.sweeper.params:
  learner.alpha: 0.1,0.25,0.75,1.0
  gamma: 0.1,0.5,0.9,0.99
