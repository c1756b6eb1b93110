length: null # cells in a line; null: 4, or fewer if the board is smaller or a cell has many kinds
