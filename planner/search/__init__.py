"""Step 4: find the cheapest path with its stops, and decide whether it replaces the last."""
