"""What a place is good for: sniping, an ambush, or holding a chokepoint. Each is from 0 to 1."""

import numpy as np

from defilade.base.arrays import Doubles, Floats
from defilade.base.compiled import kernel, subroutine
from defilade.planner.maps.network import Network
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.search.astar import NO_BUDGET, NO_START, Nodes, StartNode, a_star, new_nodes
from defilade.ut2004.vectors import distance, dot, minus, moved, row

_LONG_RANGE, _CLOSE_RANGE = 1500.0, 1000.0
_GUARD_RADIUS = 150.0
_APPROACH_SECONDS = 1.5
_LONG_DETOUR_SECONDS = 5.0
_ROUTES_TRIED = 12


def position_scores(world: TacticalMap) -> dict[str, Floats]:
    flow = _flow(world.network, world.travel_table)
    busy = flow[world.sight.between].mean(axis=1)
    sniping, ambush = np.zeros((2, len(flow)))
    for waypoint, position in enumerate(world.network.position):
        seen = world.sight.seen_from(waypoint)
        offsets = world.sight.points[seen] - position
        ranges = np.linalg.norm(offsets, axis=1)
        # A sniper wants targets far off, best of all below, and few who can close in.
        far, close = ranges > _LONG_RANGE, ranges < _CLOSE_RANGE
        sniping[waypoint] = (far * (1 + (offsets[:, 2] < -100))).sum() * far.mean()
        # An ambusher wants busy ground close by, and to be neither on it nor seen from afar.
        ambush[waypoint] = busy[seen][close].sum() * close.mean() ** 2
    ambush *= 1 - _shares(flow)
    detours = _detours(world.network, world.travel_table, new_nodes(world.network))
    chokepoint = detours * np.sqrt(_shares(flow))
    return {"sniping": _shares(sniping), "ambush": _shares(ambush), "chokepoint": chokepoint}


def _shares(values: Doubles) -> Floats:
    shares: Floats = (values / values.max(initial=1e-9)).astype(np.float32)
    return shares


@kernel
def _flow(network: Network, table: Floats) -> Doubles:
    """Returns how many of the quickest routes between all pairs pass through each waypoint."""
    count = len(table)
    flow, onward = np.zeros(count), np.zeros(count, np.int64)
    for goal in range(count):
        to_goal = table[:, goal].copy()
        for here in range(count):
            best, onward[here] = np.inf, goal
            for link in range(network.first_link[here], network.first_link[here + 1]):
                total = network.seconds[link] + _past(network, link, to_goal)
                if total < best:
                    best, onward[here] = total, network.end[link]
        for start in range(count):
            here = onward[start]
            for _ in range(count if start != goal else 0):
                if here == goal:
                    break
                flow[here] += 1
                here = onward[here]
    return flow


@subroutine
def _past(network: Network, link: int, to_goal: Floats) -> float:
    """Returns the time to the goal after a link, without going straight back by teleporter."""
    there = network.end[link]
    if network.seconds[link] > 0 or to_goal[there] == 0:
        return np.float64(to_goal[there])
    best = np.inf
    for after in range(network.first_link[there], network.first_link[there + 1]):
        if network.seconds[after] > 0:
            best = min(best, network.seconds[after] + to_goal[network.end[after]])
    return best


@kernel
def _detours(network: Network, table: Floats, nodes: Nodes) -> Floats:
    """Returns the detour that a guard on each waypoint forces, as a share of a long detour."""
    count = len(table)
    shares, costs = np.zeros(count, np.float32), network.seconds.copy()
    for guard in range(count):
        for link in range(len(costs)):
            costs[link] = np.inf if _passes(network, link, guard) else network.seconds[link]
        before = _at_approach(network, table[:, guard].copy(), guard)
        after = _at_approach(network, table[guard].copy(), guard)
        through = [
            (start, goal)
            for start in before
            for goal in after
            if table[start, guard] + table[guard, goal] < table[start, goal] + 0.05
        ]
        tried = through[:: max(len(through) // _ROUTES_TRIED, 1)]
        for start, goal in tried:
            for waypoint in range(count):
                nodes.estimate[waypoint] = table[waypoint, goal]
                nodes.finish[waypoint] = 0 if waypoint == goal else np.inf
            a_star(
                network, costs, None, nodes, (StartNode(start, 0.0, 0.0, -1), NO_START), NO_BUDGET
            )
            extra = max(nodes.cost[goal] - table[start, goal], 0)
            shares[guard] += min(extra / _LONG_DETOUR_SECONDS, 1) / len(tried)
    return shares


@kernel
def _at_approach(network: Network, seconds: Floats, guard: int) -> list[int]:
    here = row(network.position, guard)
    return [
        waypoint
        for waypoint in range(len(seconds))
        if _APPROACH_SECONDS / 2 < seconds[waypoint] < 2 * _APPROACH_SECONDS
        and distance(row(network.position, waypoint), here) > _GUARD_RADIUS
    ]


@subroutine
def _passes(network: Network, link: int, guard: int) -> bool:
    here, start = row(network.position, guard), row(network.position, network.start[link])
    way = minus(row(network.position, network.end[link]), start)
    share = min(max(dot(minus(here, start), way) / max(dot(way, way), 1.0), 0.0), 1.0)
    if network.length[link] == 0:
        share = round(share)  # A teleporter passes nothing on its way.
    return distance(here, moved(start, way, share)) < _GUARD_RADIUS
