amplitude: 0.05 # the noise lies between minus and plus this
