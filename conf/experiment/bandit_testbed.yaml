question: How much exploring pays on a bandit with ten arms? (Sutton and Barto, figure 2.2)
answer: >-
  Late in training, {who has highest training_return} earns the most: {highest training_return} a pull, against
  {training_return of 0} without any exploring.
show: [training_return, training_best_arm_share]
seeds: 2000
steps: 1000
log_episodes: 1000
log_block: 10
evaluate_every: 0
game: bandit
learner: monte_carlo
exploration: epsilon_greedy
hydra.sweeper.params:
  exploration.epsilon: 0,0.01,0.1
