id: ??? # as for pyspiel.load_game: tic_tac_toe, or connect_four(rows=4,columns=4)
kwargs: {} # the game's parameters, as in game.kwargs.rows=4

suggest:
  steps: 200000
  learner=mcts:
    grade_episodes: 20
    learner.simulations: 30
