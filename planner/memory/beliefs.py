"""Where an enemy out of sight may be.

A belief is the set of waypoints that the enemy could have run to, along directed links, without
being seen. All are equally likely. Kept as times, it does not depend on how often the bot asks.
"""

import math

import numpy as np

from planner.arrays import Doubles, Flags, Indices
from planner.compiled import fill, subroutine
from planner.costs.scene import Terrain
from planner.maps.sight import sees
from planner.records import Record

_PERIPHERAL_COSINE = -0.3
_SLIP_SECONDS = 0.5


@subroutine
def look_round(terrain: Terrain, body: Record, point: int, looking: Flags) -> None:
    """Mark where the bot would see an enemy. With no facing, it looks all round."""
    bits, position = terrain.bits, terrain.network.position
    facing = math.hypot(body.facing_x, body.facing_y)
    for waypoint in range(len(looking)):
        looking[waypoint] = sees(bits, point, waypoint)
        if looking[waypoint]:
            x, y = position[waypoint, 0] - body.x, position[waypoint, 1] - body.y
            ahead = x * body.facing_x + y * body.facing_y
            looking[waypoint] = ahead >= _PERIPHERAL_COSINE * facing * math.sqrt(x * x + y * y)


@subroutine
def start_belief(track: Record, since: Doubles) -> None:
    fill(since, np.inf)
    since[track.waypoint] = track.time
    track.is_spread = True


@subroutine
def respawn_belief(terrain: Terrain, track: Record, since: Doubles) -> None:
    fill(since, np.inf)
    for start in terrain.starts:
        since[start] = track.time
    track.is_spread = True


@subroutine
def spread(
    terrain: Terrain, since: Doubles, looked_at: Doubles, now: float, queue: Indices
) -> None:
    """An enemy cannot have been at a waypoint before the last look at it."""
    network = terrain.network
    first_link, end, seconds = network.first_link, network.end, network.seconds
    size = 0
    for waypoint in range(len(since)):
        queue[size] = waypoint
        size += since[waypoint] < np.inf
    while size:
        size -= 1
        here = queue[size]
        for link in range(np.uint32(first_link[here]), np.uint32(first_link[here + 1])):
            there = np.uint32(end[link])
            if since[there] > since[here]:
                arrival = max(since[here], looked_at[there]) + seconds[link]
                if arrival <= now and arrival < since[there] and size < len(queue):
                    since[there], queue[size] = arrival, there
                    size += 1


@subroutine
def clear(terrain: Terrain, track: Record, since: Doubles, looking: Flags, now: float) -> int:
    """Remove what the bot sees, and return how many waypoints are left."""
    count = 0
    for waypoint in range(len(since)):
        since[waypoint] = np.inf if looking[waypoint] else since[waypoint]
        count += since[waypoint] < np.inf
    if count:
        return count
    # It is not where it could be, so it has slipped round one of the nearest corners.
    seconds, nearest = terrain.travel[track.waypoint], np.inf
    for waypoint in range(len(since)):
        if not looking[waypoint]:
            nearest = min(nearest, seconds[waypoint])
    for waypoint in range(len(since)):
        if not looking[waypoint] and seconds[waypoint] < nearest + _SLIP_SECONDS:
            since[waypoint] = now
            count += 1
    return count
