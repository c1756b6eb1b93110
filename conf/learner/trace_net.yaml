rate: 0.01 # the share of its trace that a reward of 1 adds to a weight
trace_decay: 0.9 # the share of a trace that is left after a step
clip: 0.5 # weights stay between minus and plus this; inf: no limit
initial: 0 # every weight at the start

suggest:
  steps: 200000
  exploration: epsilon_greedy
