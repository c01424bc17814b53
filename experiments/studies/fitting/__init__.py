"""Fits a `DamageModel` to the replays of matches."""
