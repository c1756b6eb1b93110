"""The trainer loop, and what drives it."""
