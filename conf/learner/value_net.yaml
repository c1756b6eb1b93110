hidden: 64 # units in the hidden layer
rate: 0.01 # the step size at the start
final_rate: 0.0003 # the step size at the end of the budget; null: it stays
trace_decay: 0.8 # λ: how far a target follows what really happened, and not the net's own guess

suggest: # the budget and the openings follow the game
  encoder: patterns
  gamma: 1.0
  restarts: 0
  exploration: epsilon_greedy
  exploration.epsilon: 0.05
  exploration.final_epsilon: null
