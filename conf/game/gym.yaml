id: ??? # as for gymnasium.make: FrozenLake-v1, or module:Id
kwargs: {} # for the environment, as in game.kwargs.is_slippery=false
step_limit: null # steps in an episode; null: the environment's own limit, or else 1000
spaces: null # rlkit stores the environment's spaces here, so that a saved run opens without it

suggest:
  encoder=tiles:
    learner.alpha: 0.5
    exploration.epsilon: 0.2
    exploration.final_epsilon: 0.0
