"""Aiming, weapons and damage."""
