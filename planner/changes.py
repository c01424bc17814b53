"""Why a bot's route is not the remainder of its last one."""

from enum import StrEnum


class Change(StrEnum):
    """If several reasons apply, the last in this list is given."""

    KEPT = "kept"
    FIRST = "first"
    """The bot had no route to follow."""
    DIRECT = "direct"
    """The bot can now run straight to its goal."""
    BETTER = "better"
    BARRED = "barred"
    """The old route had become forbidden or deadly."""
    STOP_LOST = "stop_lost"
    """A pickup on the old route is gone, or of no more use."""
    STRAYED = "strayed"
    FAILED_LINK = "failed_link"
    NEW_INTENT = "new_intent"
    NEW_GOAL = "new_goal"
    RESPAWNED = "respawned"


CHANGES = tuple(Change)
# Compiled code knows each by its index.
(
    KEPT, FIRST, DIRECT, BETTER, BARRED, STOP_LOST, STRAYED, FAILED_LINK, NEW_INTENT, NEW_GOAL,
    RESPAWNED,
) = range(len(CHANGES))  # fmt: skip
