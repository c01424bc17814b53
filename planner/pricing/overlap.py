"""What it costs to go where squad-mates go, or to come at the goal from their side."""

import math
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Flags, Floats
from defilade.base.compiled import fill, inlined, pin, subroutine
from defilade.planner.maps.network import Network
from defilade.planner.request.tables import Request

_LANE_SECONDS = 0.7  # A waypoint this far from a squad-mate's route is clear of it.
_APPROACH_SECONDS = 5.0  # Sides count within this time of the goal.
_OTHER_SIDE_COSINE = 0.0
_SIDE_WEIGHT = 4.0


class Overlap(NamedTuple):
    by_waypoint: Floats
    is_claimed: Flags
    """For each link, whether a squad-mate runs it, in either direction."""


def new_overlap(network: Network) -> Overlap:
    by_waypoint = np.zeros(len(network.position), np.float32)
    return pin(Overlap(by_waypoint, np.zeros(len(network.end), np.bool_)))


@subroutine
def measure_overlap(request: Request, overlap: Overlap) -> None:
    network, by_waypoint = request.world.network, overlap.by_waypoint
    fill(by_waypoint, _LANE_SECONDS)
    fill(overlap.is_claimed, False)
    for link in request.claimed_links[: request.squad.claim_count]:
        overlap.is_claimed[link] = True
        if network.way_back[link] >= 0:
            overlap.is_claimed[network.way_back[link]] = True
        seconds = request.world.seconds_from[network.end[link]]
        for waypoint in range(len(by_waypoint)):
            by_waypoint[waypoint] = min(by_waypoint[waypoint], seconds[waypoint])
    goal = request.goals[0]
    for waypoint in range(len(by_waypoint)):
        by_waypoint[waypoint] = max(1 - by_waypoint[waypoint] / _LANE_SECONDS, 0.0)
        if request.world.seconds_to[goal, waypoint] < _APPROACH_SECONDS:
            by_waypoint[waypoint] += _SIDE_WEIGHT * _share_of_a_side(request, goal, waypoint)


@inlined
def overlap_of(overlap: Overlap, network: Network, link: int) -> float:
    """Returns the link's price in seconds, at a `squad_spread` of 1."""
    ends = overlap.by_waypoint[network.start[link]] + overlap.by_waypoint[network.end[link]]
    return np.float64((ends / 2 + overlap.is_claimed[link]) * network.seconds[link])


@inlined
def _share_of_a_side(request: Request, goal: int, waypoint: int) -> float:
    """Returns 1 on a squad-mate's own bearing from the goal, down to 0 at a right angle to all."""
    position = request.world.network.position
    x, y = position[waypoint, 0] - position[goal, 0], position[waypoint, 1] - position[goal, 1]
    nearest = _OTHER_SIDE_COSINE
    for mate in request.approaches[: request.squad.mate_count]:
        mate_x, mate_y = mate.x - position[goal, 0], mate.y - position[goal, 1]
        lengths = math.sqrt((x * x + y * y) * (mate_x * mate_x + mate_y * mate_y))
        nearest = max(nearest, (x * mate_x + y * mate_y) / max(lengths, 1.0))
    return (nearest - _OTHER_SIDE_COSINE) / (1 - _OTHER_SIDE_COSINE)
