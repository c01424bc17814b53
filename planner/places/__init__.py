"""Where to go: places ranked by criteria, and where to meet an enemy."""
