"""What the planner remembers of a bot and its team between requests."""
