"""Everything that knows about Numba. It turns ordinary classes and functions into machine code."""
