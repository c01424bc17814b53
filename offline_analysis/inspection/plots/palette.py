"""The colours of every picture and page: Okabe and Ito's, which the colour-blind tell apart."""

SIDES = ("#0072b2", "#d55e00")
"""A and B. Where a game has only teams, these are blue and red."""
NO_SIDE = "#4d4d4d"
TACTICAL, SHORTEST = "#009e73", "#222222"
ENEMY, ENEMY_SIGHT = "#8e2a66", "#cc79a7"
SPLASH = "#e69f00"
WALL, LINK = "#45423d", "#a8a397"
GROUND = ("#b9b3a4", "#f6f3ea")
"""The lowest floor and the highest."""
SCALE = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")
"""From little to much. It is viridis, reversed."""
