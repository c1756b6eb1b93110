"""`rlkit check`: tests a plugin against its contract, and suggests the fix for each failure."""
