alpha: 0.75 # the learning rate; constant if you give it alone
final_alpha: null # the learning rate at the end of the budget; null: it stays
initial: 0 # the value of a move that has not been tried
