reach: 120 # the farthest that a ray sees
bins: 5 # for each ray, in tables
