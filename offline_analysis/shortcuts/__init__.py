"""Straight walks between waypoints that the level does not link."""
