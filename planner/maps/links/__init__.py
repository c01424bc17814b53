"""Which links a bot can use, how it crosses them, and the last stretch to a position."""
