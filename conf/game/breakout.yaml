paddle: 5 # its width in cells, an odd number
rolling_bug: false # true: a ball that lands on the paddle's near edge rolls along it

suggest:
  encoder: x_difference
  gamma: 0.5
  learner.alpha: 0.1
  exploration.epsilon: 0.1
  exploration.final_epsilon: null
  reward=touches: # to keep a ball rolling, it has to see which way the ball goes
    encoder: exact
  encoder=exact:
    steps: 1000000
    gamma: 0.9
    learner.alpha: 0.75
  learner=trace_net:
    learner.trace_decay: 0.7 # only the last few moves decide a serve
  learner=qnet:
    encoder: exact
    steps: 200000
    gamma: 0.95
