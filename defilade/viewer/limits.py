"""Bounds on the viewer's streams and saved requests."""

LIVE_BYTES = 12 * 2**20
"""The size of the latest events that a live view holds."""
LASTING_EVENTS = 20_000
"""The number of older events, still true, that a live view also holds."""
EARLIER_CALLS = 2_000_000
"""The number of earlier calls in a saved request."""
