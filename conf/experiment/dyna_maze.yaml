question: How much sooner does planning find the way through the maze? (Sutton and Barto, example 8.1)
answer: >-
  The same episodes take {steps_taken of 0} steps without planning, {steps_taken of 5} with 5 planning steps, and
  {steps_taken of 50} with 50.
show: [-steps_taken, training_length]
seeds: 30
episodes: 50
log_episodes: 50
game: maze
game.step_score: 0
game.goal_score: 1
gamma: 0.95
learner: dyna_q
learner.alpha: 0.1
exploration: epsilon_greedy
exploration.epsilon: 0.1
hydra.sweeper.params:
  learner.planning: 0,5,50
