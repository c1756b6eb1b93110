"""Runs and sweeps on disk: JSON, YAML, CSV and arrays. Nothing here runs code when it is opened."""
