"""The HTML report, and a run in a notebook."""
