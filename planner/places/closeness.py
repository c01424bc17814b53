"""How near a run or a link comes to the enemies that can see it there."""

from typing import Any

from defilade.base.arrays import Doubles, Indices
from defilade.base.compiled import QuickStart, as_int64, inlined
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.maps.sight.sight import sees
from defilade.planner.memory.scene import ThreatRow
from defilade.ut2004.game import BODY_RADIUS, Vector
from defilade.ut2004.vectors import distance, minus, moved, position_of, row, share_along

BERTH = 400.0
"""A way that stays this far from an enemy counts as wholly clear of it."""
_TOUCHING = 3 * BODY_RADIUS  # So near, an enemy counts whatever baked sight says.


@QuickStart
def measure_closeness(
    world: MapTables,
    threats: Any,
    bot: Vector,
    bots_point: int,
    firsts: Indices,
    links: Indices,
    closeness: Doubles,
) -> None:
    """Adds 0 to 1 to `closeness` for the run to each of `firsts`, and then for each link."""
    network, views = world.network, world.views
    for threat in threats:
        if threat.is_duplicate:
            continue
        # A bot that is near an enemy already need only not approach it.
        gap, berth = distance(position_of(threat), bot), BERTH
        if gap < _TOUCHING or sees(world.sight_bits, threat.point, bots_point):
            berth = min(gap, BERTH)
        for index, first in enumerate(firsts):
            share, gap = _nearest_approach(threat, bot, row(network.position, first))
            point = bots_point if share < 0.5 else as_int64(first)
            closeness[index] = _added(world, closeness[index], threat, berth, gap, point)
        for number, link in enumerate(links):
            # A teleporter has no length: the bot is never between its ends.
            tail = network.start[link] if network.length[link] > 0 else network.end[link]
            start, end = row(network.position, tail), row(network.position, network.end[link])
            share, gap = _nearest_approach(threat, start, end)
            if gap < berth:
                first, last = views.first_sample[link], views.first_sample[link + 1] - 1
                point, index = (
                    views.samples[first + round(share * (last - first))],
                    len(firsts) + number,
                )
                closeness[index] = _added(world, closeness[index], threat, berth, gap, point)


@inlined
def _nearest_approach(threat: ThreatRow, start: Vector, end: Vector) -> tuple[float, float]:
    """Returns the share of the segment at which it is nearest to the threat, and how near."""
    share = share_along(start, end, position_of(threat))
    return share, distance(position_of(threat), moved(start, minus(end, start), share))


@inlined
def _added(
    world: MapTables, total: float, threat: ThreatRow, berth: float, gap: float, point: int
) -> float:
    if gap < _TOUCHING or sees(world.sight_bits, threat.point, point):
        total += threat.presence * max(berth - gap, 0.0) / max(berth, 1.0)
    return min(total, 1.0)
