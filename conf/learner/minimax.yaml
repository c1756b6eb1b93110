depth: null # moves to look ahead; null: to the end in a small game, and otherwise as far as is quick

suggest:
  grade_episodes: 1000
  grade_steps: 1000
