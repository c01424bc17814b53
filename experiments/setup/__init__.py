"""Reads an experiment's options, and turns them into series of matches."""
