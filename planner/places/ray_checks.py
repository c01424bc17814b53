"""Checks the sight of a query's candidates against the level's geometry."""

import math
from functools import cached_property

import numpy as np

from defilade.base.arrays import Flags
from defilade.planner import limits
from defilade.planner.places.facts import PlaceFacts
from defilade.ut2004.game import BODY_RADIUS, EYE_ABOVE_CENTER, Vector

_CROUCHED_HEAD = 14.0  # Above a standing body's centre.


class RayChecks:
    """Casts the rays of one query, up to `limits.RAYS`, so that no query holds up other bots."""

    def __init__(self, facts: PlaceFacts) -> None:
        self._facts = facts
        self._rays_left = limits.RAYS
        self.are_complete = facts.world.geometry is not None
        """Whether rays have checked every candidate so far."""
        others = ~facts.is_target
        self._threats = facts.threats[others]
        self._positions: list[Vector] = list(map(tuple, facts.threat_positions[others].tolist()))
        self._presences: list[float] = self._threats["presence"].tolist()
        self._points: list[int] = self._threats["point"].tolist()
        # A fallback asks about the same waypoints again.
        self._answers: dict[tuple[int, float, bool], bool] = {}
        self._sees_target: dict[int, bool] = {}

    def may_go_on(self) -> bool:
        """Returns whether rays are left for one more candidate. If not, clears `are_complete`."""
        self.are_complete &= self._rays_left > 0
        return self.are_complete

    def hides(self, waypoint: int, least: float, *, is_crouched: bool) -> bool:
        """Returns whether a bot there is hidden from all but the target with chance `least`."""
        question = (waypoint, least, is_crouched)
        if question not in self._answers:
            self._answers[question] = self._hides(*question)
        return self._answers[question]

    def _hides(self, waypoint: int, least: float, is_crouched: bool) -> bool:
        seen = 0.0
        # Threats that baked sight says see the place go first, since one of them often settles it.
        for threat in np.argsort(~self._baked_sight[:, waypoint], kind="stable").tolist():
            if self._sees(threat, waypoint, is_crouched):
                seen += self._presences[threat]
                if 1 - min(seen, 1.0) < least:
                    return False
        return least <= 1

    def sees_target(self, waypoint: int) -> bool:
        """Returns whether the target is in sight from the waypoint."""
        world, target = self._facts.world, self._facts.target
        if waypoint not in self._sees_target:
            self._rays_left -= 2
            position = world.graph.waypoints[waypoint].position
            self._sees_target[waypoint] = target is None or world.can_see(position, target)
        return self._sees_target[waypoint]

    def hides_from_target(self, waypoint: int) -> bool:
        """Returns whether the target sees no part of a bot that stands at the waypoint."""
        position = self._facts.world.graph.waypoints[waypoint].position
        target = self._facts.needed_target
        return not (
            self.sees_target(waypoint) or self._sees_body(target, position, EYE_ABOVE_CENTER)
        )

    @cached_property
    def _baked_sight(self) -> Flags:
        """A row for each threat, and a column for each waypoint."""
        rows = [self._facts.seen_from(point) for point in self._points]
        return np.array(rows, np.bool_).reshape(len(rows), len(self._facts.seconds))

    def _sees(self, threat: int, waypoint: int, is_crouched: bool) -> bool:
        """A standing bot is never hidden from an enemy that `can_see` says sees it."""
        world, enemy = self._facts.world, self._positions[threat]
        position = world.graph.waypoints[waypoint].position
        if is_crouched:
            if self._sees_body(enemy, position, _CROUCHED_HEAD):
                return True
            self._rays_left -= 2  # The lower of the rays of `can_see` meets a crouching bot too.
            return world.is_ray_clear(enemy, position) or world.is_ray_clear(position, enemy)
        if self._is_on_waypoint[threat] and self._baked_sight[threat, waypoint]:
            return True  # Between two waypoints' ids, `can_see` reads baked sight.
        if self._sees_body(enemy, position, EYE_ABOVE_CENTER):
            return True
        self._rays_left -= 2
        return world.can_see(enemy, position)

    @cached_property
    def _is_on_waypoint(self) -> list[bool]:
        waypoints = self._facts.world.network.position[self._threats["waypoint"]]
        return list((waypoints == np.reshape(self._positions, (-1, 3))).all(axis=1))

    def _sees_body(self, enemy: Vector, position: Vector, head: float) -> bool:
        """Returns whether a ray from the enemy's eye reaches the bot's head or either side."""
        x, y, z = position
        enemy_x, enemy_y, enemy_z = enemy
        eye = (enemy_x, enemy_y, enemy_z + EYE_ABOVE_CENTER)
        scale = BODY_RADIUS / max(math.hypot(enemy_x - x, enemy_y - y), 1.0)
        side_x = (y - enemy_y) * scale
        side_y = (enemy_x - x) * scale
        for part in ((x, y, z + head), (x + side_x, y + side_y, z), (x - side_x, y - side_y, z)):
            self._rays_left -= 1
            if self._facts.world.is_ray_clear(eye, part):
                return True
        return False
