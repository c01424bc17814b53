"""Whether a pawn has room to stand at a position."""

from defilade.base.compiled import QuickStart, pin
from defilade.base.errors import DefiladeError
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import cast
from defilade.planner.maps.collision.walking import is_obstructed
from defilade.planner.maps.links.walks import gaps_to_walks
from defilade.planner.maps.locator import FARTHEST_SNAP, ON_THE_LINK
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector
from defilade.ut2004.vectors import distance, moved, raised

_SUNK = 8.0  # A slope may come this far above a pawn's feet.
_DEEPEST_DROP = 2000.0
_HALF_WIDTH = 0.7 * BODY_RADIUS  # The corners of this square lie on the pawn's round side.


def lack_of_room(world: TacticalMap, spot: Vector) -> str | None:
    """Returns why a pawn's centre cannot be there, or None if it can. It may be in the air."""
    try:
        nearest = world.position_of(world.nearest_waypoint(spot))
    except DefiladeError:
        return f"it is over {FARTHEST_SNAP:.0f} uu from every path"
    if world.geometry is None:
        gap = gaps_to_walks(world.network, spot).min(initial=distance(spot, nearest))
        return None if gap < ON_THE_LINK else "a map with no geometry has room only on its links"
    drop, is_blocked = _floor_and_walls.run(pin(world.solids), spot)
    if world.is_walled_off(spot):
        return "it is inside a wall, or walled off from every path"
    if drop < BODY_HALF_HEIGHT - _SUNK:
        return (
            f"its centre would be {drop:.0f} uu above the floor, and must be {BODY_HALF_HEIGHT:.0f}"
        )
    if is_blocked:
        return "a wall or a ceiling is in the way"
    return "there is no floor under it" if drop >= _DEEPEST_DROP else None


@QuickStart
def _floor_and_walls(solids: BoxTree, spot: Vector) -> tuple[float, bool]:
    """Returns how far down the floor is, and whether anything else cuts into the pawn."""
    drop = cast(solids, spot, raised(spot, -_DEEPEST_DROP), False)[0] * _DEEPEST_DROP
    feet, east = raised(spot, -BODY_HALF_HEIGHT), (1.0, 0.0, 0.0)
    ends = moved(feet, east, -_HALF_WIDTH), moved(feet, east, _HALF_WIDTH)
    return drop, is_obstructed(solids, ends[0], ends[1], _HALF_WIDTH)
