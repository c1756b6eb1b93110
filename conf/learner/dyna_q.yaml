planning: 10 # remembered moves to replay after each real one
