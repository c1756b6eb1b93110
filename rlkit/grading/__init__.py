"""How good an agent is: worked out exactly where the game can be listed in full, and sampled elsewhere."""
