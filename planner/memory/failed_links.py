"""What becomes of a link that a bot could not follow."""

FAILED_LINK_AVOID_SECONDS = 45.0
"""How long that bot avoids it."""
FAILED_LINK_COST_SECONDS = 60.0
"""What the link costs meanwhile. It is finite, so that a bot with no other way tries again."""
