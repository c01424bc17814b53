"""Step 5: turn the path into a `Route`, with its hints and its explanation."""
