"""Bounds on the viewer's streams and saved requests."""

LIVE_BYTES = 12 * 2**20
"""Of the latest events that a live view holds."""
LASTING_EVENTS = 20_000
"""Those older ones that it also holds."""
EARLIER_CALLS = 2_000_000
"""In a saved request."""
