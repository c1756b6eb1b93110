bins: 10 # for each number; labels, and whole numbers with fewer values, keep one bin a value
low: null # the range of each number, as in [-2.4,-3]; null: the game's own bounds
high: null # the outer bins also take whatever lies beyond
