"""Where an enemy out of sight may be.

A belief is the set of waypoints that the enemy could have run to, along directed links, without
being seen. All are equally likely. Kept as times, it does not depend on how often the bot asks.
"""

import math

import numpy as np

from defilade.base.arrays import Doubles, Flags, Indices
from defilade.base.compiled import fill, subroutine
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.maps.network import Network
from defilade.planner.maps.sight.sight import sees
from defilade.planner.memory.layout import EnemyTrack
from defilade.planner.request.tables import Request

_PERIPHERAL_COSINE = -0.3
_SLIP_SECONDS = 0.5


@subroutine
def look_round(request: Request, in_view: Flags) -> None:
    """Marks the waypoints where the bot would see an enemy. With no facing, it looks all round."""
    bot, world = request.bot, request.world
    facing = math.hypot(bot.facing_x, bot.facing_y)
    for waypoint in range(len(in_view)):
        in_view[waypoint] = sees(world.sight_bits, request.location.point, waypoint)
        if in_view[waypoint]:
            x = world.network.position[waypoint, 0] - bot.x
            y = world.network.position[waypoint, 1] - bot.y
            ahead = x * bot.facing_x + y * bot.facing_y
            in_view[waypoint] = ahead >= _PERIPHERAL_COSINE * facing * math.sqrt(x * x + y * y)


@subroutine
def start_belief(track: EnemyTrack, since: Doubles) -> None:
    fill(since, np.inf)
    since[track.waypoint] = track.time
    track.is_spread = True


@subroutine
def respawn_belief(world: MapTables, track: EnemyTrack, since: Doubles) -> None:
    fill(since, np.inf)
    for start in world.starts:
        since[start] = track.time
    track.is_spread = True


@subroutine
def spread(
    network: Network, since: Doubles, looked_at: Doubles, now: float, stack: Indices
) -> None:
    """Grows the belief up to `now`. An enemy cannot have been where the team was looking."""
    first_link, end, seconds = network.first_link, network.end, network.seconds
    size = 0
    for waypoint in range(len(since)):
        stack[size] = waypoint
        size += since[waypoint] < np.inf
    while size:
        size -= 1
        here = stack[size]
        for link in range(first_link[here], first_link[here + 1]):
            there = end[link]
            arrival = max(since[here], looked_at[there]) + seconds[link]
            if (arrival <= now) & (arrival < since[there]) and size < len(stack):
                since[there] = arrival
                stack[size] = there
                size += 1


@subroutine
def rule_out(
    world: MapTables, track: EnemyTrack, since: Doubles, in_view: Flags, now: float
) -> int:
    """Removes the waypoints in view, and returns how many waypoints are left."""
    count = 0
    for waypoint in range(len(since)):
        since[waypoint] = np.inf if in_view[waypoint] else since[waypoint]
        count += since[waypoint] < np.inf
    if count:
        return count
    # Every possible waypoint is in view and empty, so assume the nearest hidden waypoints.
    seconds, nearest = world.seconds_from[track.waypoint], np.inf
    for waypoint in range(len(since)):
        if not in_view[waypoint]:
            nearest = min(nearest, np.float64(seconds[waypoint]))
    for waypoint in range(len(since)):
        if not in_view[waypoint] and seconds[waypoint] < nearest + _SLIP_SECONDS:
            since[waypoint] = now
            count += 1
    return count
