simulations: 200 # for each move that it makes
c: 1.4 # the weight of the bonus for moves that were seldom tried
rollout: 50 # the most random moves at the end of a simulation

suggest:
  grade_episodes: 1000
  grade_steps: 1000
