"""Measures and their intervals, as pure functions."""
