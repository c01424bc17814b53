"""Takes a stock bot along a path, or a short way off it.

In the game that is the engine's work. Here the bridge's follower does it, with no delay.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from msgspec.structs import replace

from defilade.arena.pawn import Life
from defilade.arena.stock.paths import PathTree
from defilade.arena.stock.server_view import ServerView
from defilade.arena.stock.skill import Skill
from defilade.base.errors import DefiladeError
from defilade.bridge.movement.floor_probe import FloorProbe
from defilade.bridge.movement.follower import Follower
from defilade.bridge.movement.latency import Latency
from defilade.bridge.movement.passing import Passing
from defilade.bridge.perception.perception import LiftSighting
from defilade.planner.maps.collision.runs import runs_on
from defilade.planner.maps.graph import Link, LinkKind
from defilade.planner.maps.links.hops import guess_hops
from defilade.planner.maps.locator import ON_THE_LINK
from defilade.planner.route import Hints, Route, Status, Step, ready_directions, step_along
from defilade.planner.state import Intent
from defilade.ut2004.game import (
    EYE_ABOVE_CENTER,
    JUMP_SPEED,
    RUN_SPEED,
    STEP_HEIGHT,
    Vector,
    between,
    cosine,
    flat_distance,
    share_along,
)
from defilade.ut2004.vectors import minus, moved, raised

Goal = int | Vector
"""A waypoint's index, or a position."""

_ON_FOOT = (LinkKind.WALK, LinkKind.DOOR)
_THERE, _SAME_FLOOR = 40.0, 80.0
_DIRECT_RUN = 800.0
_LONG_LEG, _DODGE_LENGTH, _DODGE_ROOM = 800.0, 400.0, 150.0
_SAFE_DROP = 3 * STEP_HEIGHT
_ALONG_A_LINK_COSINE = 0.3
_FAILED_LINK_SECONDS = 30.0
_MOST_RANDOM_JUMPS = 4


class Legs:
    def __init__(self, view: ServerView, life: Life, skill: Skill) -> None:
        self._view, self._life, self._body, self._skill = view, life, life.body, skill
        self.graph, self._runs = view.world.graph, runs_on(view.world)
        self.passing = Passing(self, self._can_run)
        self._latency = Latency([])
        self._latency.command_seconds = 0.0
        self._follower: Follower | None = None
        self._path: list[int] = []
        self._goal: Goal | None = None
        self._nearest = 0
        self._failed_until: dict[tuple[int, int], float] = {}
        self._random_jumps = 0

    # What the follower asks of a body.

    @property
    def time(self) -> float:
        return self._view.clock.time

    @property
    def position(self) -> Vector:
        return self._body.position

    @property
    def velocity(self) -> Vector:
        return self._body.velocity

    @property
    def lifts(self) -> Mapping[str, LiftSighting]:
        machinery = self._view.space.machinery
        lifts = machinery.lifts if machinery else ()
        centers = {self.graph.ids[lift.center]: lift.carry(lift.center_at_rest) for lift in lifts}
        return {key: LiftSighting(at, at[2] - self.position[2]) for key, at in centers.items()}

    # Paths.

    @property
    def is_free(self) -> bool:
        """Whether the bot may change its mind. It finishes a jump, a ride or a fall first."""
        return self._body.is_on_ground and (not self._follower or self._follower.can_change_route)

    @property
    def heading_for(self) -> int | None:
        """The waypoint that the bot is running to, if any."""
        follower = self._follower
        return self._path[follower.next] if follower and follower.next < len(self._path) else None

    @property
    def next_point(self) -> Vector:
        follower = self._follower
        if follower is None or follower.has_arrived:
            return self.position
        return follower.route.steps[follower.next].position

    def tree(self, waypoint_costs: Mapping[int, float]) -> PathTree:
        """Returns the ways from the nearer end of the bot's link, or from its nearest waypoint."""
        follower, waypoints = self._follower, self.graph.waypoints
        if follower and 0 < follower.next < len(self._path):
            ends = self._path[follower.next - 1 : follower.next + 1]
            self._nearest = min(ends, key=lambda w: math.dist(waypoints[w].position, self.position))
        else:
            with suppress(DefiladeError):  # Far off the graph, the last waypoint is kept.
                self._nearest = self._view.world.locate(self.position)[1]
        failed = [link for link, until in self._failed_until.items() if until > self.time]
        return self._view.paths.tree_from(
            self._nearest, self._skill.can_dodge, waypoint_costs, failed
        )

    def is_at(self, goal: Goal) -> bool:
        spot = self.graph.waypoints[goal].position if isinstance(goal, int) else goal
        is_level = abs(spot[2] - self.position[2]) < _SAME_FLOOR
        is_near = flat_distance(spot, self.position) < _THERE or self.passing.is_kept_from(spot)
        return is_level and is_near

    def is_bound_for(self, goal: Goal) -> bool:
        return goal == self._goal and bool(self._follower and not self._follower.has_arrived)

    def head_for(self, goal: Goal, tree: PathTree) -> bool:
        """Sets off. Returns False if there is no way, or the bot is as near as it can get."""
        if isinstance(goal, int):
            path, spot = tree.path_to(goal), None
        elif math.dist(goal, self.position) < _DIRECT_RUN and self._is_in_reach(
            self.position, goal
        ):
            path, spot = [], goal
        else:
            try:
                path = tree.path_to(self._view.world.locate(goal)[1])
            except DefiladeError:  # The goal is falling out of the level.
                return False
            start = self.graph.waypoints[path[-1]].position if path else None
            spot = goal if start and self._is_in_reach(start, goal) else None
        if not (spot or path) or self.is_at(spot or path[-1]):
            return False
        self._goal, self._path = goal, path
        route = self._route(path, spot)
        self._follower = Follower(route, self, self._latency, FloorProbe([]), self.passing)
        if self._follower.next == 0 and self._is_on_first_link():
            self._follower.skip_step()
        return not self._follower.has_arrived

    def run(self) -> bool:
        """Steers for one tick. Returns False once the bot has finished a leg, or is stuck."""
        if (follower := self._follower) is None:
            return False
        leg = follower.next
        follower.advance()
        if follower.has_arrived or follower.is_stuck:
            self._end_path(follower)
            return False
        first, second, jump, self._body.wants_to_crouch = follower.steer()
        step = follower.route.steps[follower.next]
        # The engine gives a jump whatever speed it needs, so a slow bot runs up at full speed.
        self._body.run_pace = self._skill.run_pace if step.move in _ON_FOOT else 1.0
        self._body.run_to([point for point in (first, second) if point])
        if jump:
            self._body.jump(JUMP_SPEED, (jump.force or JUMP_SPEED) - JUMP_SPEED, jump.delay or 0.0)
        if follower.next == leg:
            return True
        self._random_jumps *= follower.next < 2  # It has run a whole link, so it is not trapped.
        return not follower.can_change_route

    def dodge_along_leg(self) -> None:
        """Dodges forward by chance, at the start of a long leg."""
        here, there = self.position, self.next_point
        is_long = (length := flat_distance(here, there)) > _LONG_LEG
        if is_long and self.is_free and self._view.rng.random() < self._skill.leg_dodge_chance:
            x, y = (there[0] - here[0]) / length, (there[1] - here[1]) / length
            if not self._body.is_crouched and self.reach((x, y, 0.0), _DODGE_LENGTH):
                self._body.dodge(x, y)

    def jump_at_random(self) -> None:
        """Jumps at random, as a bot does that has lost the graph. In the end it kills itself."""
        self.stop()
        self._random_jumps += 1
        if self._random_jumps > _MOST_RANDOM_JUMPS:
            self._view.damage.kill(self._life, None)
            return
        yaw = self._view.rng.random() * math.tau
        self.run_straight(moved(self.position, (math.cos(yaw), math.sin(yaw), 0.0), RUN_SPEED / 2))
        self._body.jump(JUMP_SPEED)

    # Moves off the path.

    def stop(self) -> None:
        self._follower, self._body.wants_to_crouch = None, False
        self._body.run_to([])

    def run_straight(self, point: Vector, pace: float = 1.0) -> None:
        self.stop()
        self._body.run_pace = pace
        self._body.run_to([point])

    def reach(self, way: Vector, scale: float) -> Vector | None:
        """Returns the end of a run of `way` times `scale`, or None if a wall or a drop is on it.

        With no geometry, it is a run along the link that goes most nearly that way.
        """
        here, end = self.position, moved(self.position, way, scale)
        if self._view.space.machinery:
            return end if self._can_run(here, end, _SAFE_DROP) else None
        nearest = self._view.world.locate(here)[1]
        walks = (k.end for k in self.graph.links_from[nearest].values() if self._is_plain_walk(k))
        spots = [self.graph.waypoints[index].position for index in (nearest, *walks)]
        spot = max(spots, key=lambda spot: cosine(minus(spot, here), way))
        if cosine(minus(spot, here), way) < _ALONG_A_LINK_COSINE:
            return None
        return between(here, spot, min(math.dist(here, end) / math.dist(here, spot), 1.0))

    def dodge(self, side: int) -> bool:
        """Dodges right for 1 and left for -1, or else the other way. Returns whether it did."""
        body, yaw = self._body, self._life.yaw
        has_physics = self._view.space.machinery is not None
        if not (has_physics and self._skill.can_dodge and self.is_free) or body.is_crouched:
            return False
        for x, y in ((-math.sin(yaw) * each, math.cos(yaw) * each) for each in (side, -side)):
            if end := self.reach((x, y, 0.0), _DODGE_ROOM):
                self.run_straight(end)
                body.dodge(x, y)
                return True
        return False

    def _can_run(self, start: Vector, end: Vector, drop: float = STEP_HEIGHT) -> bool:
        # The end is raised, since the ground may rise on the way.
        return self._runs.can_run(start, raised(end, EYE_ABOVE_CENTER), drop)

    def _is_in_reach(self, start: Vector, spot: Vector) -> bool:
        """Returns whether the bot can run straight from `start` to a spot off the waypoints."""
        if self._view.space.machinery:
            return self._can_run(start, spot, _SAFE_DROP)
        return start != self.position  # It keeps to the links, and takes what it can get.

    def _is_plain_walk(self, link: Link) -> bool:
        network, index = self._view.world.network, self.graph.link_indices[link.start, link.end]
        is_shut = network.is_shortcut[index] or network.enters_teleporter[index]
        return bool(network.way_back[index] >= 0 and not is_shut)

    def _is_on_first_link(self) -> bool:
        """Returns whether the path's first waypoint lies behind the bot."""
        if len(self._path) < 2:
            return False
        link = self.graph.links_from[self._path[0]][self._path[1]]
        start, end = self.graph.ends_of(link)
        on_link = between(start, end, share_along(start, end, self.position))
        return link.kind in _ON_FOOT and math.dist(on_link, self.position) < ON_THE_LINK

    def _route(self, path: list[int], spot: Vector | None) -> Route:
        graph = self.graph
        steps = [
            Step(graph.waypoints[index].position, LinkKind.WALK, Hints()) for index in path[:1]
        ]
        for start, end in pairwise(path):
            link = graph.links_from[start][end]
            step = step_along(graph, link)
            if link.hops is None and link.kind in (LinkKind.JUMP, LinkKind.DROP):
                hints = replace(step.hints, hops=guess_hops(*graph.ends_of(link)))
                step = replace(step, hints=hints)
            steps.append(step)
        steps += [Step(spot, LinkKind.WALK, Hints())] if spot else []
        ids = [graph.ids[index] for index in path]
        return Route(
            Status.FOUND, ids, ready_directions(steps, []), 0.0, 0.0, 0.0, Intent.ARRIVE, True
        )

    def _end_path(self, follower: Follower) -> None:
        self._follower = None
        if follower.has_arrived or follower.is_past_the_waypoints or follower.has_missed_lift:
            return
        if follower.link and not self.passing.is_in_contact:
            link = self._path[follower.next - 1], self._path[follower.next]
            self._failed_until[link] = self.time + _FAILED_LINK_SECONDS
        if not follower.is_off_course:
            self.jump_at_random()
