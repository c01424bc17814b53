"""From a level's raw links to what a bot can do with them: kind, travel time, or why not."""

import math
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from defilade.base.errors import DefiladeError
from defilade.base.limits import check_count
from defilade.planner import limits
from defilade.planner.maps.graph import (
    Graph,
    Link,
    LinkKind,
    Mover,
    Pickup,
    Reach,
    Waypoint,
    WaypointKind,
)
from defilade.ut2004 import game

_BARRING_FLAGS = {
    Reach.PROSCRIBED: "forbidden by the mapper",
    Reach.FLY: "needs flight",
    Reach.SWIM: "needs swimming",
    Reach.LADDER: "needs a ladder",
    Reach.PLAYER_ONLY: "for human players only",
}
# The game's bots count a double jump as 1.5 jumps, or as 1.9 on the way down (JumpSpot.uc).
_HIGHEST_LAUNCH_SPEED = 1.5 * game.JUMP_SPEED
_HIGHEST_DOWNWARD_LAUNCH_SPEED = 1.9 * game.JUMP_SPEED
_DOWNWARD = 32.0
_STEEPEST_SLOPE = math.tan(math.acos(game.STEEPEST_FLOOR_NORMAL))
_FLOOR_HEIGHT = 150.0  # Lift exits closer in height than this serve one stop.
_JUMP_SECONDS = 2 * game.JUMP_SPEED / game.GRAVITY
_PAD_OVERSHOOT = 100.0  # How far above its higher end a pad's arc is taken to peak.


def build_graph(
    name: str,
    waypoints: Sequence[Waypoint],
    links: Sequence[Link],
    pickups: Sequence[Pickup] = (),
    movers: Sequence[Mover] = (),
) -> Graph:
    """Returns the graph with every link classified. Repeated links and loops are left out."""
    _check_waypoints(name, waypoints)
    check_count(len(links), limits.LINKS, "links")
    rules = _Rules(waypoints, links, movers)
    classified: dict[tuple[int, int], Link] = {}
    for link in links:
        rival = classified.get((link.start, link.end))
        if link.start != link.end and (rival is None or rival.unusable):
            classified[link.start, link.end] = rules.classify(link)
    ordered = tuple(classified[ends] for ends in sorted(classified))
    return Graph(name, tuple(waypoints), ordered, tuple(pickups), tuple(movers))


def misjudged_links(graph: Graph) -> list[Link]:
    """Returns the links of a stored graph whose usability today's rules judge differently."""
    rules = _Rules(graph.waypoints, graph.all_links, graph.movers)
    return [
        link
        for link in graph.all_links
        if (link.unusable is None) != (rules.classify(link).unusable is None)
    ]


def needs_double_jump(link: Link, start: game.Vector, end: game.Vector) -> bool:
    if link.kind is not LinkKind.JUMP:
        return False
    launch_speed = link.launch_velocity[2] if link.launch_velocity else 0.0
    is_high = end[2] - start[2] > game.JUMP_HEIGHT - 6  # A margin for a late take-off.
    return _is_forced_double_jump(link) or launch_speed > game.JUMP_SPEED or is_high


def _is_forced_double_jump(link: Link) -> bool:
    """A jump spot's settings are copied to every link into it, but apply only to forced links."""
    return link.double_jump and bool(link.reach & Reach.FORCED)


def _is_forced_translocation(link: Link) -> bool:
    return link.translocator_only and bool(link.reach & Reach.FORCED)


def _check_waypoints(name: str, waypoints: Sequence[Waypoint]) -> None:
    if not waypoints:
        raise DefiladeError("no_waypoints", f"{name} has no waypoints.")
    check_count(len(waypoints), limits.WAYPOINTS, "waypoints")
    for waypoint in waypoints:
        if not all(abs(value) < limits.COORDINATE for value in waypoint.position):
            message = f"{waypoint.name} has the impossible position {waypoint.position}."
            raise DefiladeError("bad_position", message)


class _Rules:
    def __init__(
        self, waypoints: Sequence[Waypoint], links: Sequence[Link], movers: Sequence[Mover]
    ) -> None:
        self._waypoints = waypoints
        self._move_seconds = {mover.name: mover.move_seconds for mover in movers}
        self._exit_heights: dict[int, list[float]] = defaultdict(list)
        carried = [link for link in links if self._kind(link) in (LinkKind.PAD, LinkKind.TELEPORT)]
        arrivals = {link.end for link in carried if self._kind(link) is LinkKind.TELEPORT}
        self._carries_off = {link.start for link in carried if not self._barred(link)} - arrivals
        for link in links:
            if waypoints[link.start].kind is WaypointKind.LIFT_CENTER:
                self._exit_heights[link.start].append(waypoints[link.end].position[2])

    def classify(self, link: Link) -> Link:
        link = replace(link, kind=self._kind(link))
        unusable = self._barred(link) or self._out_of_reach(link)
        return replace(link, seconds=self._seconds(link), unusable=unusable)

    def _kind(self, link: Link) -> LinkKind:
        start, end = self._waypoints[link.start], self._waypoints[link.end]
        if link.reach & Reach.SPECIAL:
            if start.kind is end.kind is WaypointKind.TELEPORTER:
                return LinkKind.TELEPORT
            if start.kind is WaypointKind.JUMP_PAD:
                return LinkKind.PAD
            if WaypointKind.LIFT_CENTER in (start.kind, end.kind):
                return LinkKind.DROP if start.lift_jump else LinkKind.LIFT
        # Links that a mapper forced carry a launch velocity but no jump flag.
        if link.launch_velocity is not None or _is_forced_double_jump(link):
            return LinkKind.JUMP
        if link.reach & Reach.JUMP:
            falls = start.position[2] - end.position[2] > game.STEP_HEIGHT
            return LinkKind.DROP if falls else LinkKind.JUMP
        if link.reach & Reach.DOOR or WaypointKind.DOOR in (start.kind, end.kind):
            return LinkKind.DOOR
        return LinkKind.WALK

    def _seconds(self, link: Link) -> float:
        start, end = self._waypoints[link.start], self._waypoints[link.end]
        rise = end.position[2] - start.position[2]
        flat_run = game.flat_distance(start.position, end.position) / game.RUN_SPEED
        run = math.dist(start.position, end.position) / game.RUN_SPEED
        match link.kind:
            case LinkKind.TELEPORT:
                return 0.0
            case LinkKind.PAD:
                climb = game.fall_seconds(max(rise, 0) + _PAD_OVERSHOOT)
                return climb + game.fall_seconds(max(-rise, 0) + _PAD_OVERSHOOT)
            case LinkKind.LIFT:
                ride = self._move_seconds.get(start.mover or end.mover or "", 1.0)
                boards = end.kind is WaypointKind.LIFT_CENTER
                # A lift is often away, so boarding is charged half a ride of waiting.
                return flat_run + ride * ((abs(rise) > _FLOOR_HEIGHT) + boards / 2)
            case LinkKind.DROP:
                return max(run, game.fall_seconds(-rise))
            case LinkKind.JUMP:
                return max(run, _JUMP_SECONDS)
            case _:
                return run / game.SLOW_PACE if link.needs_crouch else run

    @staticmethod
    def _barred(link: Link) -> str | None:
        for flag, reason in _BARRING_FLAGS.items():
            if link.reach & flag:
                return reason
        return None

    def _out_of_reach(self, link: Link) -> str | None:
        start, end = self._waypoints[link.start], self._waypoints[link.end]
        if link.kind in (LinkKind.PAD, LinkKind.TELEPORT):
            return None
        if link.start in self._carries_off:
            return "starts where a pad or teleporter carries the bot off"
        if link.kind is LinkKind.LIFT:
            return "needs a lift jump" if end.lift_jump or self._is_above_lift(link) else None
        if _is_forced_translocation(link):
            return "needs the translocator"
        half_height = game.CROUCHED_HALF_HEIGHT if link.needs_crouch else game.BODY_HALF_HEIGHT
        if link.radius < game.BODY_RADIUS or link.half_height < half_height:
            return "too tight for a pawn"
        if link.launch_velocity is not None:
            is_downward = start.position[2] >= end.position[2] + _DOWNWARD
            highest = _HIGHEST_DOWNWARD_LAUNCH_SPEED if is_downward else _HIGHEST_LAUNCH_SPEED
            return "too high to jump" if link.launch_velocity[2] > highest else None
        # A jump link may climb a ramp first, so only what no ramp explains is refused.
        climbable = game.flat_distance(start.position, end.position) * _STEEPEST_SLOPE
        too_high = end.position[2] - start.position[2] > climbable + game.DOUBLE_JUMP_HEIGHT
        return "too high to jump" if too_high and link.kind is LinkKind.JUMP else None

    def _is_above_lift(self, link: Link) -> bool:
        """Detects an unmarked jump exit: a lift has two stops, so a third floor needs a jump."""
        heights = sorted(self._exit_heights.get(link.start, ()))
        upper = [height for height in heights if height > heights[0] + _FLOOR_HEIGHT]
        return bool(upper) and self._waypoints[link.end].position[2] > upper[0] + _FLOOR_HEIGHT
