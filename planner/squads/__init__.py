"""Moving together: squads that spread out and arrive at once, and escorts."""
