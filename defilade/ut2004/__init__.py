"""Facts of the game: movement, jumps, items and weapons."""
