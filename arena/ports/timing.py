"""How promptly the server obeys a bot, and how often it tells the bot where it is."""

from typing import NamedTuple

MOST_TICKS = 20


class Timing(NamedTuple):
    delay_ticks: int = 1
    """How late a command takes effect. A real server has moved on a tick before a reply comes."""
    update_ticks: int = 1
    """The ticks in one pass of the server's loop. A game that is sped up has more."""
    sends_updates: bool = True
    """Some builds send no `UPD`, so a bot learns where it is from batches alone."""


USUAL_TIMING = Timing()
