"""The colours of every picture and page, from Okabe and Ito's colour-blind-safe palette."""

SIDES = ("#0072b2", "#d55e00")
"""Sides A and B, or the blue team and the red team."""
NO_SIDE = "#4d4d4d"
PLAYERS = (
    *("#0072b2", "#d55e00", "#7b3294", "#8c6d1f", "#1b9aaa", "#c2185b", "#4d4d4d", "#5a7d12"),
    *("#08306b", "#8b1a0e", "#9467e0", "#b8860b", "#00594f", "#e0559f", "#757f99", "#2e9e3f"),
)
"""In a game with no teams, the players take these in turn."""
TACTICAL, SHORTEST = "#009e73", "#222222"
ENEMY, ENEMY_SIGHT = "#8e2a66", "#cc79a7"
SPLASH = "#e69f00"
WALL, LINK = "#45423d", "#a8a397"
GROUND = ("#b9b3a4", "#f6f3ea")
"""The lowest floor and the highest."""
SCALE = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")
"""The scale from low values to high: viridis, reversed."""
