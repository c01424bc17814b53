"""One match: who plays, where it runs, and what is counted."""
