alpha: 0.2 # the learning rate; constant if you give it alone
final_alpha: 0.0 # the learning rate at the end of the budget; null: it stays
initial: 0 # the value of a move that has not been tried

players=2:
  alpha: 0.3
players=2 opponent=self:
  alpha: 0.75
