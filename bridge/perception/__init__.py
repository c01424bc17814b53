"""What a bot knows of itself, the level and the other players."""
