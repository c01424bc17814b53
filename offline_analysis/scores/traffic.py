"""Which links human players take, and which ways they take that the graph lacks."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from defilade.base.arrays import Doubles, Floats
from defilade.base.errors import DefiladeError
from defilade.planner.maps.graph import Graph, Link, LinkKind, Reach, Way
from defilade.planner.maps.links.link_rules import build_graph
from defilade.ut2004 import game

SURVIVAL_SECONDS = 5.0
_NEAR, _VERY_NEAR = 200.0, 100.0
_HEIGHT_COUNTS = np.array([1, 1, 2])  # Height counts double, so the floor above is never near.
_NEAR_A_TELEPORTER = 250.0  # Far more than a teleporter's size, since samples are sparse.
_LONGEST_WAY_SECONDS = 3.0
_LEAST_USES = 2
_LONGEST_JUMP = 610.0


def check_fit(graph: Graph, positions: Doubles, source: str) -> None:
    """Raises if a trace keeps far from the waypoints, as one from another map would."""
    gaps, _ = KDTree(_positions(graph) * [1, 1, 4]).query(positions * [1, 1, 4])
    if np.median(gaps) > 1.5 * _NEAR:
        message = f"{source} keeps far from the waypoints of {graph.name}. Is it of another map?"
        raise DefiladeError("mismatched_sources", message)


def lives(graph: Graph, trace: Doubles) -> Iterator[Doubles]:
    """Yields each life in a trace. A jump in position that no teleporter explains is a death."""
    steps = np.diff(trace, axis=0)
    seconds, flat = steps[:, 0], np.hypot(steps[:, 1], steps[:, 2])
    usual = np.median(seconds[seconds > 0]) if (seconds > 0).any() else 0.0
    # Nothing is recorded while a player is dead, so a long pause must not allow a long step.
    moving = np.clip(seconds, 0, max(0.2, 2 * usual))
    jumps = (flat > 150 + 1000 * moving) | (np.abs(steps[:, 3]) > 150 + 2500 * moving)
    teleports = [graph.ends_of(link) for link in graph.all_links if link.kind is LinkKind.TELEPORT]
    deaths = [
        row + 1
        for row in np.flatnonzero(jumps | (seconds < 0))
        if seconds[row] < 0 or not _is_teleport(teleports, trace[row, 1:], trace[row + 1, 1:])
    ]
    yield from np.split(trace, deaths)


def count_votes(graph: Graph, traces: Sequence[Doubles]) -> Floats:
    """Returns how often a player went straight along each usable link, and lived on."""
    votes = np.zeros(len(graph.links), np.float32)
    for life in (life for trace in traces for life in lives(graph, trace)):
        visits = _visits(graph, life, _NEAR)
        strides = np.linalg.norm(np.diff(life[:, 1:], axis=0), axis=1)
        walked, times = np.append(0, np.cumsum(strides)).tolist(), life[:, 0].tolist()
        for index, link in enumerate(graph.links):
            longest = 1.3 * math.dist(*graph.ends_of(link)) + _NEAR
            if link.kind in (LinkKind.PAD, LinkKind.JUMP, LinkKind.DROP, LinkKind.LIFT):
                longest *= 1.5  # These links follow an arc or turn a corner.
            for left, arrived in _crossings(visits[link.start], visits[link.end]):
                lived_on = times[arrived] + SURVIVAL_SECONDS <= times[-1]
                votes[index] += lived_on and walked[arrived] - walked[left] <= longest
    return votes


def missing_ways(graph: Graph, travel_table: Floats, traces: Sequence[Doubles]) -> list[Way]:
    """Returns moves between waypoints that players repeated far faster than the graph allows."""
    uses: Counter[tuple[int, int]] = Counter()
    for life in (life for trace in traces for life in lives(graph, trace)):
        visits = _visits(graph, life, _VERY_NEAR)
        passed = sorted((life[row, 0], w) for w, rows in enumerate(visits) for row in rows)
        for (left, start), (arrived, end) in pairwise(passed):
            taken, lived_on = arrived - left, arrived + SURVIVAL_SECONDS <= life[-1, 0]
            if (
                lived_on
                and taken < _LONGEST_WAY_SECONDS
                and travel_table[start, end] > 2 * taken + 1
            ):
                uses[start, end] += 1
    return [Way(*ends, count) for ends, count in uses.most_common() if count >= _LEAST_USES]


def with_ways(graph: Graph, ways: Sequence[Way]) -> Graph:
    """Returns the graph with the ways as jumps or drops, except any beyond a double jump."""
    listed, added = {(link.start, link.end) for link in graph.all_links}, []
    for way in ways:
        start, end = graph.waypoints[way.start].position, graph.waypoints[way.end].position
        rise, gap = end[2] - start[2], game.flat_distance(start, end)
        reach = _LONGEST_JUMP + game.RUN_SPEED * game.fall_seconds(-rise) / 2
        if rise <= game.DOUBLE_JUMP_HEIGHT and gap <= reach and (way.start, way.end) not in listed:
            is_far = gap > game.RUN_SPEED * max(game.fall_seconds(-rise), 0.7)
            added.append(Link(way.start, way.end, Reach.JUMP | Reach.FORCED, double_jump=is_far))
    links = [*graph.all_links, *added]
    return build_graph(graph.name, graph.waypoints, links, graph.pickups, graph.movers)


def _positions(graph: Graph) -> Doubles:
    return np.array([waypoint.position for waypoint in graph.waypoints])


def _is_teleport(
    teleports: Sequence[tuple[game.Vector, game.Vector]], before: Doubles, after: Doubles
) -> bool:
    gaps = (max(math.dist(entry, before), math.dist(exit, after)) for entry, exit in teleports)
    return any(gap < _NEAR_A_TELEPORTER for gap in gaps)


def _visits(graph: Graph, life: Doubles, radius: float) -> list[list[int]]:
    """Returns for each waypoint, the row of the closest approach each time the player came by."""
    track, waypoints = life[:, 1:] * _HEIGHT_COUNTS, _positions(graph) * _HEIGHT_COUNTS
    visits = []
    for waypoint, near in zip(
        waypoints, KDTree(track).query_ball_point(waypoints, radius), strict=True
    ):
        passes = np.split(near, np.flatnonzero(np.diff(near) > 1) + 1) if near else []
        gaps = [np.linalg.norm(track[rows] - waypoint, axis=1) for rows in passes]
        visits.append([int(rows[gap.argmin()]) for rows, gap in zip(passes, gaps, strict=True)])
    return visits


def _crossings(at_start: list[int], at_end: list[int]) -> Iterator[tuple[int, int]]:
    """Yields the two rows of each visit to a link's start whose next visit is to its end."""
    merged = sorted([(row, 1) for row in at_start] + [(row, 0) for row in at_end])
    for (left, is_start), (arrived, is_start_again) in pairwise(merged):
        if is_start and not is_start_again:
            yield left, arrived
