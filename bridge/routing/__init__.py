"""Asks a planner for routes, and keeps a bot on its trip."""
