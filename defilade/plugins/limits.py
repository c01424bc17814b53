"""Bounds on a user's Python files."""

IMPORTED_FILES = 2_000
"""The most files of the user's own that a plugin or a bot may import."""
