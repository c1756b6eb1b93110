epsilon: 1 # the chance of a least-tried move in place of a best one
