"""What the runner in an extraction is told."""

from enum import StrEnum


class Guards(StrEnum):
    KNOWN = "known"
    """It is told where each was last known to be."""
    UNKNOWN = "unknown"
    """It learns of them only by its own senses."""
