game:
  name: nim
  heaps:
  - 1
  - 2
  misere: false
  max_take: null
encoder:
  name: exact
reward:
  name: outcome
learner:
  name: qtable
  alpha: 1.0
  final_alpha: null
  initial: 0.0
exploration:
  name: least_tried
  epsilon: 1.0
opponent:
  name: self
gamma: 0.5
steps: 200
episodes: null
overtime: 0
decay_steps: 200
decay_episodes: null
restarts: 0.5
seed: 0
seeds: 1
grade_episodes: 1000
grade_on: {}
rival: minimax
evaluate_every: null
log_episodes: 0
save_every: 30.0
memory_limit: 4.0
compile: true
