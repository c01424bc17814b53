"""Weight profiles, shipped as package data."""
