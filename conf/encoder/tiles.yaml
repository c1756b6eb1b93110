tilings: 8 # how many shifted grids
bins: 8 # for each number, in each grid
