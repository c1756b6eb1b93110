simulations: 600 # for each move; each one adds a position to the tree
c: 1.0 # the weight of the bonus for moves that were seldom tried
