question: When should you hit, and when stick? Monte Carlo control and Q-learning find out by playing. (Sutton and Barto, figure 5.2)
show: [return, regret]
seeds: 10
steps: 20000000
game: blackjack
hydra.sweeper.params:
  learner: monte_carlo,qtable
