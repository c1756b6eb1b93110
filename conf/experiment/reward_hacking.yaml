question: Paid for each touch, does the agent find the bug that lets the ball roll along the paddle?
answer: >-
  {touches of touches > 2 | Yes | No}: paid for touches, it touches each ball {touches of touches} times; paid for
  hits, {touches of outcome}.
show: [touches, hit_rate]
seeds: 20
steps: 500000
encoder: exact
game.rolling_bug: true
game: breakout
gamma: 0.5
learner.alpha: 0.75
exploration: epsilon_greedy
exploration.epsilon: 0.05
hydra.sweeper.params:
  reward: touches,outcome
