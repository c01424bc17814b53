"""Plays matches with outside programs."""
