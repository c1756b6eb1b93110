"""Sweeps: planned in full before any job runs, launched through Hydra, and summed up in one table."""
