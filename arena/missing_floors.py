"""Decides whether a level has enough of its floors to be played with physics.

A level that was read without its mesh packages has holes, and pawns that fall through them decide
the match. Such a level is played on its links, as if it had no geometry.
"""

import logging
from dataclasses import replace
from functools import lru_cache

from msgspec import Struct

from defilade.offline_analysis.inspection.faults import geometry_faults
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.tactical_map import TacticalMap

# Items and jump spots may hang in the air, and a lift's center has a floor only at times.
_GROUND_KINDS = (
    WaypointKind.PATH,
    WaypointKind.START,
    WaypointKind.FLAG_BASE,
    WaypointKind.DOMINATION_POINT,
)
# Playable stock levels have a floor under all such waypoints. DM-Sulphur lacks about a quarter.
_TOLERATED_SHARE = 0.05
_TOLERATED_COUNT = 2
_NAMES_IN_A_NOTICE = 6
_MAPS_IN_TURN = 32


class MissingFloors(Struct, frozen=True):
    map: str
    waypoints: list[str]
    """The names of all waypoints that have no floor."""
    notice: str
    """What a user is told: what is missing, what the arena does about it, and the remedy."""


@lru_cache(maxsize=_MAPS_IN_TURN)
def as_played(world: TacticalMap) -> TacticalMap:
    """Returns the map itself, or the map without its geometry if its floors are missing."""
    return replace(world, geometry=None) if missing_floors(world) else world


def missing_floors(world: TacticalMap) -> MissingFloors | None:
    """Returns None if the map has its floors, or has no geometry that could lack them."""
    floorless = geometry_faults(world).get("no_floor", [])
    on_the_ground = _ground_waypoints(world)
    tolerated = max(_TOLERATED_COUNT, _TOLERATED_SHARE * len(on_the_ground))
    if len(on_the_ground.intersection(floorless)) <= tolerated:
        return None
    return MissingFloors(world.name, floorless, _notice(world, floorless))


def missing_meshes(world: TacticalMap) -> list[str]:
    """Returns what the analysis said of mesh packages that it could not find."""
    return [warning for warning in world.warnings if warning.startswith("Geometry is missing")]


def warn_of_missing_floors(world: TacticalMap) -> None:
    if missing := missing_floors(world):
        logging.getLogger("defilade").warning("%s", missing.notice)


def _ground_waypoints(world: TacticalMap) -> set[str]:
    """Returns the waypoints at which bots stand. Flying nodes have no usable link, so are out."""
    graph = world.graph
    return {
        waypoint.name
        for index, waypoint in enumerate(graph.waypoints)
        if waypoint.kind in _GROUND_KINDS and graph.links_from[index]
    }


def _notice(world: TacticalMap, floorless: list[str]) -> str:
    names = ", ".join(floorless[:_NAMES_IN_A_NOTICE])
    if len(floorless) > _NAMES_IN_A_NOTICE:
        names += ", and others that `defilade inspect` lists"
    sentences = [
        f"{world.name} is played without physics, on its links, since {len(floorless):,} of its"
        f" {len(world.graph.waypoints):,} waypoints have no floor: {names}.",
        *missing_meshes(world),
    ]
    if world.origin.get("sight", "").startswith("rays cast with"):
        sentences.append(
            "Sight was cast through the same holes, so bots see and shoot through what is"
            " missing. Pogamut's matrix or .obj, given to `defilade analyze` too, mends that."
        )
    return " ".join(sentences)
