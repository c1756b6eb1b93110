question: Trained on the wavy track, which view of the state also drives tracks that it has never seen?
answer: >-
  On the two new tracks, the car that sees rays drives {laps of rays oval} and {laps of rays bean} laps, and the car
  that knows its position {laps of position oval} and {laps of position bean}. On their own track they drive {laps of
  rays wavy} and {laps of position wavy}.
show: [laps]
seeds: 10
game: racing
hydra.sweeper.params:
  encoder: rays,position
  grade_on.track: wavy,oval,bean
