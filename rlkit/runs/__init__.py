"""A run: all its seeds, trained on every core, saved, resumed and opened again."""
