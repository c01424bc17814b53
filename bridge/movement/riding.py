"""When to board a lift and when to leave it, whichever way it goes."""

from defilade.bridge.movement.body_sense import BodySense
from defilade.ut2004.game import Vector, flat_distance

_AT_THE_STOP = 50.0
_AT_REST = 5.0
_DECK_RADIUS, _DECK_HEIGHT = 100.0, 200.0


def may_board(senses: BodySense, center: str, center_at_rest: Vector) -> bool:
    """Returns whether the lift is level with the bot or rests below it, as UT's bots require."""
    lift, here = _last_seen(senses, center), senses.position
    if lift is None:
        return True
    rests_below = lift[2] < here[2] and abs(lift[2] - center_at_rest[2]) < _AT_REST
    return rests_below or abs(lift[2] - here[2]) < _AT_THE_STOP


def is_aboard(senses: BodySense, center: str) -> bool:
    lift, here = _last_seen(senses, center), senses.position
    if lift is None:
        return False
    return flat_distance(lift, here) < _DECK_RADIUS and abs(lift[2] - here[2]) < _DECK_HEIGHT


def must_ride_on(senses: BodySense, center: str, way_out: Vector) -> bool:
    """Returns whether the bot is aboard and the lift has yet to reach the exit's floor."""
    return abs(way_out[2] - senses.position[2]) > _AT_THE_STOP and is_aboard(senses, center)


def _last_seen(senses: BodySense, center: str) -> Vector | None:
    """Returns the position of the lift's centre, or None if the latest batch did not give it."""
    position, time = senses.lifts.get(center, (None, 0.0))
    return position if time == senses.time else None
