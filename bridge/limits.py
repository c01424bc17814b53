"""Bounds on what a bot may give the bridge."""

NOTE_CHARACTERS = 200
"""Of a bot's note. The rest is cut off."""
