weight: 0.5 # of the fixed links from the input layer to the second
bins: 7 # for each colour, in tables
