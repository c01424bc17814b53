"""Bounds on a level's source files."""

FOLDER_FILES = 10_000
LINES = 20_000_000
