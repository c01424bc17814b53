"""Profiles: their weights, settings and damage model, and their files."""
