"""Finds a level's source files, and joins what they hold."""
