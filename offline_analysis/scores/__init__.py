"""The scores of waypoints and links."""
