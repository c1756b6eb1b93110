plants: # in an arena of 100 × 100; a colour is green, red, brown (both), or a list to cycle through
  - { x: 30, y: 50, colour: green }
  - { x: 70, y: 50, colour: red }
radius: 6 # of every plant
colour_period: 1000 # steps until a plant with a list of colours takes the next
green_taste: 1 # the score for touching a plant of each colour
red_taste: -1
brown_taste: -1
speed: 2 # the distance of one step
gain: 1.5 # radians of turn for a difference of 1 between the two outputs

suggest:
  learner: trace_net
  encoder: eyes
  steps: 200000
  gamma: 0.95
  learner=trace_net:
    exploration: noise
  learner=minimax:
    grade_episodes: 5
  learner=mcts:
    grade_episodes: 5
