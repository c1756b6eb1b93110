question: When should you hit, and when stick? Monte Carlo control and Q-learning find out by playing. (Sutton and Barto, figure 5.2)
answer: >-
  Monte Carlo ends with a mean score of {return of monte_carlo} a game and Q-learning with {return of qtable}, where
  the best play gets {optimal_return of qtable}. The report's maps show when to hit and when to stick.
show: [return, regret]
seeds: 10
steps: 20000000
game: blackjack
hydra.sweeper.params:
  learner: monte_carlo,qtable
