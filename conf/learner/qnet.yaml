hidden: 64 # units in each hidden layer
layers: 2 # how many hidden layers
standardise: true # shift and scale each input by its mean and spread so far
n_step: 3 # a target adds up the rewards of so many steps, as long as their moves were best ones
clip: 100 # a larger error counts as only this large (the Huber loss)
double: true # the net picks the next move, and the target net values it
rate: 0.002 # Adam's step size
final_rate: 0 # the step size at the end of the budget; null: it stays
batch: 64 # replayed steps in an update
train_every: 4 # steps between updates
replay: 50000 # steps to keep for replay
target_every: 500 # steps between copies to the target net

suggest:
  steps: 300000
  gamma: 0.99
  exploration: epsilon_greedy
  exploration.epsilon: 1.0
  exploration.final_epsilon: 0.05
  exploration.decay: 0.2
