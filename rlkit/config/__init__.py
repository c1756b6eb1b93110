"""From what a user says to plugins that are ready to run."""
