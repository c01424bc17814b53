"""What a bot knows of the flags. Their states are always known, their places only in sight."""

from msgspec import Struct

from defilade.bridge.gamebots import messages
from defilade.ut2004.game import Vector


class Flag(Struct, frozen=True, gc=False):
    team: int
    """The team that defends it."""
    home: Vector
    state: str
    """`home`, `held` or `dropped`."""
    position: Vector | None
    """None while it is held out of sight, or has been dropped where the bot has not seen it."""
    holder: str | None
    """The id of the player who was seen to hold it."""


def updated_flag(
    known: Flag | None, told: messages.FlagInfo, info: messages.GameInfo, own_id: str
) -> Flag:
    state = told.state.lower()
    base = info.blue_base_location if told.team else info.red_base_location
    home = base or (known.home if known else told.location) or messages.ORIGIN
    if state == "home":
        return Flag(told.team, home, state, home, None)
    if told.location:
        holder = told.holder if state == "held" and told.holder != "None" else None
        return Flag(told.team, home, state, told.location, holder)
    # A carrier always sees its flag. Once captured, it may be taken again before the next batch.
    if known is None or known.state != state or known.holder == own_id:
        return Flag(told.team, home, state, None, None)
    # Out of sight, a dropped flag stays where it was, and a held flag keeps its holder.
    return known if state == "dropped" else Flag(told.team, home, state, None, known.holder)
