rows: 3 # of the chocolate bar
columns: 4

suggest:
  steps: 50000
  overtime: 20000000 # larger bars train on until they are perfect
  restarts: 0.5
