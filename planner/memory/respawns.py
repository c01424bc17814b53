"""When each pickup will be there, from what the team has seen and heard."""

from defilade.base.compiled import subroutine
from defilade.planner.memory.layout import Respawn
from defilade.planner.request.tables import PRESENT, TAKEN

_SHORTEST_PERIOD = 5.0  # A sighting this soon after a taking is a stale report, not a respawn.


@subroutine
def note_pickup(respawn: Respawn, stock_period: float, news: int, now: float) -> None:
    period = min(respawn.period, stock_period)
    if news == TAKEN:
        respawn.taken_at = now
        respawn.back_at = now + period
    elif news == PRESENT:
        # It is back early, so this server's respawns are quicker than the stock ones.
        if _SHORTEST_PERIOD < now - respawn.taken_at < period:
            respawn.period = now - respawn.taken_at
        respawn.seen_at = respawn.back_at = now
    elif respawn.back_at <= now < respawn.taken_at + stock_period and period < stock_period:
        # It is not back as early as it once was, so the stock period holds after all.
        respawn.period = stock_period
        respawn.back_at = respawn.taken_at + stock_period
    elif respawn.back_at <= now:
        # It went at some time since it was last there. The middle is the best guess.
        earliest = max(respawn.seen_at, now - period)
        respawn.back_at = (earliest + now) / 2 + period


@subroutine
def note_passing(respawn: Respawn, stock_period: float, now: float) -> None:
    """Assumes that the bot took the pickup, so that a bot with no reports does not return."""
    if respawn.back_at <= now and respawn.seen_at < now:
        respawn.back_at = now + min(respawn.period, stock_period)
