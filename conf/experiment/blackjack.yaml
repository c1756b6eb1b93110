question: When should you hit, and when stick? Monte Carlo control finds out by playing. (Sutton and Barto, figure 5.2)
show: [return, regret, value_error]
seeds: 5
steps: 30000000
game: blackjack
learner: monte_carlo
