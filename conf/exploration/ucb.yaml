c: 1.4 # the weight of the bonus
