"""The commands that play matches, or learn from them."""
