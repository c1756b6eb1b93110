alpha: 0.01 # the step size of the preferences θ; constant if you give it alone
final_alpha: 0.0 # that step size at the end of the budget; null: it stays
beta: 0.1 # the step size of the states' values V
lean: 0 # how much the first move is preferred before any learning
baseline: true # false: θ follows the return G itself, and not G − V(s)

suggest:
  steps: 2000000
  exploration: on_policy
  learner.alpha: 0.01 # a game's suggestion is meant for values
  learner.final_alpha: 0.0
  players=2:
    restarts: 0.9 # its own play soon keeps to few positions
    learner.alpha: 0.5
    learner.final_alpha: 0.0
