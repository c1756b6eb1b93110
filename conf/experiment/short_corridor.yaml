question: Does REINFORCE find the best chance of going right, and does a baseline help? (Sutton and Barto, figures 13.1 and 13.2)
show: [return, training_return]
seeds: 100
episodes: 1000
log_episodes: 1000
evaluate_episodes: 100
game: corridor
learner: reinforce
learner.lean: 2.944 # it starts by going left 95% of the time
learner.beta: 0.015625 # 2⁻⁶
hydra.sweeper.params:
  learner.baseline: false,true
  learner.alpha: 0.000122,0.000244,0.00195 # 2⁻¹³, 2⁻¹² and 2⁻⁹
