"""Series of matches, the workers that play them, and the journal of their results."""
