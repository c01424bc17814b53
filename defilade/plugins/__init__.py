"""Loads a user's Python files of terms, profiles and bots."""
