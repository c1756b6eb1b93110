"""Players and matches: what training, grading and the views have in common."""
