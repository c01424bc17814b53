"""Checks the sight of a query's candidates against the level's geometry."""

import math
from functools import cached_property

import numpy as np

from planner import limits
from planner.arrays import Flags
from planner.game import BODY_RADIUS, EYE_ABOVE_CENTER, Vector
from planner.positions.survey import Survey

_CROUCHED_HEAD = 14.0  # Above a standing body's centre.


class RayChecks:
    """Casts the rays of one query, up to `limits.RAYS`, so that no query holds up other bots."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._rays_left = limits.RAYS
        self.are_complete = survey.world.geometry is not None
        """Whether rays have checked every candidate so far."""
        others = ~survey.is_target
        self._threats = survey.threats[others]
        self._positions: list[Vector] = survey.threat_positions[others].tolist()
        self._presences: list[float] = self._threats["presence"].tolist()

    def may_go_on(self) -> bool:
        """Whether rays may check one more candidate. If not, the checks are no longer complete."""
        self.are_complete &= self._rays_left > 0
        return self.are_complete

    def hides(self, waypoint: int, least: float, *, is_crouched: bool) -> bool:
        """Whether the chance that no enemy but the target sees a bot there is at least `least`."""
        position = self._survey.world.graph.waypoints[waypoint].position
        head = _CROUCHED_HEAD if is_crouched else EYE_ABOVE_CENTER
        seen = 0.0
        # Threats that baked sight says see the place go first, since one of them often settles it.
        for threat in np.argsort(~self._baked_sight[:, waypoint], kind="stable").tolist():
            if self._sees(self._positions[threat], position, head):
                seen += self._presences[threat]
                if 1 - min(seen, 1.0) < least:
                    return False
        return least <= 1

    def sees_target(self, waypoint: int) -> bool:
        """Whether the target is in sight from the waypoint."""
        world, target = self._survey.world, self._survey.target
        self._rays_left -= 2
        return target is None or world.can_see(world.graph.waypoints[waypoint].position, target)

    @cached_property
    def _baked_sight(self) -> Flags:
        """A row for each threat, and a column for each waypoint."""
        rows = [self._survey.seen_from(point) for point in self._threats["point"].tolist()]
        return np.array(rows, np.bool_).reshape(len(rows), len(self._survey.seconds))

    def _sees(self, enemy: Vector, position: Vector, head: float) -> bool:
        """Whether a ray from the enemy's eye reaches the bot's head or either of its sides."""
        x, y, z = position
        enemy_x, enemy_y, enemy_z = enemy
        eye = (enemy_x, enemy_y, enemy_z + EYE_ABOVE_CENTER)
        scale = BODY_RADIUS / max(math.hypot(enemy_x - x, enemy_y - y), 1.0)
        side_x = (y - enemy_y) * scale
        side_y = (enemy_x - x) * scale
        for part in ((x, y, z + head), (x + side_x, y + side_y, z), (x - side_x, y - side_y, z)):
            self._rays_left -= 1
            if self._survey.world.is_clear(eye, part):
                return True
        return False
