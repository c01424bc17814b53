"""When to board a lift and when to leave it, whichever way it goes."""

from defilade.bridge.movement.body_sense import BodySense
from defilade.ut2004.game import Vector, flat_distance

_AT_THE_STOP = 50.0
_AT_REST = 5.0
_DECK_RADIUS, _ABOVE_THE_DECK = 100.0, 200.0


def may_board(senses: BodySense, center: str, center_at_rest: Vector) -> bool:
    """Returns whether the lift is level with the bot or rests below it, as UT's bots require."""
    if (lift := senses.lifts.get(center)) is None:
        return True
    rests_below = lift.rise < 0 and abs(lift.position[2] - center_at_rest[2]) < _AT_REST
    return rests_below or abs(lift.rise) < _AT_THE_STOP


def is_overhead(senses: BodySense, center: str) -> bool:
    """Returns whether the lift is above the bot, as when another player has set it off."""
    return center in senses.lifts and senses.lifts[center].rise >= _AT_THE_STOP


def is_aboard(senses: BodySense, center: str) -> bool:
    if (lift := senses.lifts.get(center)) is None:
        return False
    is_level = -_ABOVE_THE_DECK < lift.rise < _AT_THE_STOP
    return is_level and flat_distance(lift.position, senses.position) < _DECK_RADIUS


def must_ride_on(senses: BodySense, center: str, way_out: Vector) -> bool:
    """Returns whether the bot is aboard and the lift has yet to reach the exit's floor."""
    return abs(way_out[2] - senses.position[2]) > _AT_THE_STOP and is_aboard(senses, center)


def waiting_spot(senses: BodySense, center: str) -> Vector | None:
    """Returns the lift's exit on the bot's floor. A bot under the lift would keep it away."""
    graph, here = senses.graph, senses.position
    exits = (graph.waypoints[end].position for end in graph.links_from[graph.index_of(center)])
    level = (spot for spot in exits if abs(spot[2] - here[2]) < _ABOVE_THE_DECK)
    return min(level, key=lambda spot: flat_distance(spot, here), default=None)
