"""Turns the files that describe a level into an analysed map, and draws pictures of maps."""
