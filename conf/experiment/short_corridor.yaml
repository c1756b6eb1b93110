question: Does REINFORCE find the best chance of going right, and does a baseline help? (Sutton and Barto, figures 13.1 and 13.2)
answer: >-
  The best chance of going right scores -11.66, and REINFORCE reaches {highest return of false} without a baseline and
  {highest return of true} with one. At the largest step size, the baseline {return of true 0.00195 > return of false
  0.00195 | helps | does not clearly help}: {return of true 0.00195} against {return of false 0.00195}.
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
