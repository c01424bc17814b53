"""The criteria for a fight: coming at a target's flank, peeking at it, and holding a place."""

import numpy as np
from numpy.typing import ArrayLike

from defilade.base.arrays import Doubles, Indices
from defilade.planner.places.facts import PlaceFacts
from defilade.ut2004.game import Vector

_ENOUGH_SIDESTEPS = 4


def behind_target(facts: PlaceFacts) -> ArrayLike:
    """Returns 0 straight ahead of the target, and 1 right behind. By default it faces the bot."""
    facing = facts.target_facing
    if facing is None or not (facing[0] or facing[1]):
        return _angles_from(facts, facts.ways.position)
    x, y, z = facts.needed_target
    return _angles_from(facts, (x + facing[0], y + facing[1], z))


def own_side(facts: PlaceFacts) -> ArrayLike:
    """Returns 0 on a team-mate's bearing from the target, and 1 opposite all of them.

    A bot with no team-mates counts its own bearing, so its present place is never a flank.
    """
    taken = [mate.place for mate in facts.teammates] or [facts.ways.position]
    return np.asarray(np.min([_angles_from(facts, place) for place in taken], axis=0))


def peek(facts: PlaceFacts) -> ArrayLike:
    """Returns over 0 for a hidden waypoint with a sidestep to a shot at the target, else 0."""
    network, links = facts.world.network, peeking_links(facts)
    merits = np.zeros(len(facts.seconds))
    np.maximum.at(merits, network.start[links], 1 / (1 + network.seconds[links]))
    return merits


def peeking_links(facts: PlaceFacts) -> Indices:
    network, links = facts.world.network, facts.sidesteps
    can_shoot = facts.sees_target & (facts.ranges <= facts.weapon_reach) & np.isfinite(facts.cost)
    return links[~facts.sees_target[network.start[links]] & can_shoot[network.end[links]]]


def watches_ways_in(facts: PlaceFacts) -> ArrayLike:
    """Returns the share of the ways in to the target that each waypoint sees, by their use."""
    waypoints, shares = facts.ways_in
    return shares @ facts.world.sight_matrix[waypoints]


def room_to_move(facts: PlaceFacts) -> ArrayLike:
    """Returns a quarter for each sidestep that a waypoint has, up to 1."""
    starts = facts.world.network.start[facts.sidesteps]
    return np.minimum(np.bincount(starts, minlength=len(facts.seconds)) / _ENOUGH_SIDESTEPS, 1)


def _angles_from(facts: PlaceFacts, place: Vector) -> Doubles:
    """Returns the angle at the target between `place` and each waypoint, in half turns."""
    x, y, _ = facts.needed_target
    positions = facts.world.positions
    bearings = np.arctan2(positions[:, 1] - y, positions[:, 0] - x, dtype=np.float64)
    turns = (bearings - np.arctan2(place[1] - y, place[0] - x)) / np.pi
    return np.asarray(np.abs((turns + 1) % 2 - 1))
