cell: 20 # the side of a map square
