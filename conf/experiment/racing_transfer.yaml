question: Trained on the wavy track, which view of the state also drives tracks that it has never seen?
show: [laps]
seeds: 10
game: racing
hydra.sweeper.params:
  encoder: rays,position
  grade_on.track: wavy,oval,bean
