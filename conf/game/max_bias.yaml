bets: 10 # the moves on the left
mean: -0.1 # of each bet's score, which is normal with variance 1

suggest:
  steps: 20000
  gamma: 1.0
