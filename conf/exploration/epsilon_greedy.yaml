epsilon: 1.0 # the chance of a random move; constant if you give it alone
final_epsilon: 0.1 # epsilon falls in a straight line to this; null: it stays
decay: 0.5 # the share of the budget that the fall takes
