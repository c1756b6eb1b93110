"""Saved agents and baselines, everyone against everyone."""
