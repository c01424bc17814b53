"""When each pickup will be there, from what the team has seen and heard."""

import math

from defilade.base.compiled import inlined, subroutine
from defilade.planner.memory.layout import Respawn
from defilade.planner.request.tables import PRESENT, TAKEN

_SHORTEST_PERIOD = 5.0  # A sighting this soon after a taking is a stale report, not a respawn.
_USUAL_CHANCE = 0.35  # The chance of finding a pickup of which nothing is known.


@subroutine
def note_pickup(respawn: Respawn, stock_period: float, news: int, now: float) -> None:
    period = min(respawn.period, stock_period)
    if news == TAKEN:
        respawn.taken_at = now
        respawn.earliest = respawn.latest = now + period
    elif news == PRESENT:
        # It is back early, so this server's respawns are quicker than the stock ones.
        if _SHORTEST_PERIOD < now - respawn.taken_at < period:
            respawn.period = now - respawn.taken_at
        respawn.seen_at = respawn.earliest = respawn.latest = now
    elif now < respawn.latest:
        respawn.earliest = max(respawn.earliest, now)
    elif now < respawn.taken_at + stock_period and period < stock_period:
        # It is not back as early as it once was, so the stock period holds after all.
        respawn.period = stock_period
        respawn.earliest = respawn.latest = respawn.taken_at + stock_period
    else:
        # It went at some time between its return and now.
        respawn.earliest = max(respawn.earliest + period, now)
        respawn.latest = now + period


@subroutine
def note_passing(respawn: Respawn, stock_period: float, now: float) -> None:
    """Assumes that the bot took the pickup, so that a bot with no reports does not return."""
    if respawn.earliest < now and respawn.seen_at < now:
        back_at = now + min(respawn.period, stock_period)
        # If it was not surely back, it may yet be about to come.
        respawn.earliest = back_at if respawn.latest <= now else now
        respawn.latest = back_at


@inlined
def chance_there(respawn: Respawn, time: float, stale_seconds: float) -> float:
    """Returns the chance that the pickup is back by `time`, and has not been taken unheard."""
    if time < respawn.earliest:
        return 0.0
    chance = 1.0
    if time < respawn.latest:
        chance = (time - respawn.earliest) / (respawn.latest - respawn.earliest)
    if stale_seconds > 0:
        age = time - (respawn.earliest + min(respawn.latest, time)) / 2
        chance *= _USUAL_CHANCE + (1 - _USUAL_CHANCE) * math.exp(-age / stale_seconds)
    return chance
