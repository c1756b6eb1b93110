tolerance: 1.0e-12 # stop once no value changes by more than this share of itself
sweeps: 10000 # or after this many passes over all positions
