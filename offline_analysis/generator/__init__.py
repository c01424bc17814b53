"""The built-in maps."""
