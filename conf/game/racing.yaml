track: wavy # wavy, oval, bean, a YAML file with `points`, or the points themselves

suggest:
  encoder: rays
  steps: 1000000
  gamma: 0.95
  learner.alpha: 0.1
  exploration.epsilon: 0.3
  exploration.final_epsilon: 0.01
  learner=mcts:
    grade_episodes: 10
