"""Serves the arena over TCP."""
