question: Does Breakout still get learned when every value starts at 1 in place of 0?
show: [hit_rate]
seeds: 20
steps: 2000000
encoder: exact
game: breakout
gamma: 0.5
learner.alpha: 0.75
exploration: epsilon_greedy
exploration.epsilon: 0.05
hydra.sweeper.params:
  learner.initial: 0,1
