"""Takes a bot past a body that it has run into.

Bodies are round, so a bot that is a little to one side slides past. It needs help only when it
meets a body squarely, or when a body stands on its waypoint.
"""

import math
from collections.abc import Callable

from defilade.bridge.movement.body_sense import BodySense
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector, flat_distance

_TOUCHING = 2 * BODY_RADIUS
_STEPS_ASIDE = (_TOUCHING + 12, BODY_RADIUS + 7)
"""The first clears a body that stands. The second is enough if the other bot steps aside too."""
_OFF_CENTER = 8.0
_BACK_OFF, _BACK_OFF_TURNS = 90.0, (45, -45, 90, -90, 0)
_IN_THE_WAY_COSINE = 0.5
_IN_CONTACT_SECONDS = 0.8  # While a bot pushes at a body, the server tells it every half second.


class Passing:
    def __init__(self, senses: BodySense, can_run: Callable[[Vector, Vector], bool]) -> None:
        """`can_run` says whether a straight run has no wall and no drop, as far as is known."""
        self.bumped_at = -math.inf
        self._senses, self._can_run = senses, can_run
        self._body: Vector = (0.0, 0.0, 0.0)
        self._aside: tuple[Vector, Vector | None] | None = None
        """The point that the bot was running to, and the step aside that was chosen for it."""

    def on_bump(self, body: Vector) -> None:
        self._body, self.bumped_at, self._aside = body, self._senses.time, None

    @property
    def is_in_contact(self) -> bool:
        return self._senses.time < self.bumped_at + _IN_CONTACT_SECONDS

    def is_kept_from(self, point: Vector) -> bool:
        """Returns whether a body stands on the point, and the bot is as near as it can get."""
        return (
            self.is_in_contact
            and flat_distance(self._body, point) < _TOUCHING
            and abs(self._body[2] - point[2]) < 2 * BODY_HALF_HEIGHT
            and flat_distance(self._senses.position, point) < 2 * _TOUCHING
        )

    def make_way(self, door: Vector) -> Vector | None:
        """Returns a point to back off to, if the bot has met a body that is nearer to `door`."""
        here, body = self._senses.position, self._body
        if not self.is_in_contact or flat_distance(body, door) >= flat_distance(here, door):
            return None
        away = math.atan2(here[1] - door[1], here[0] - door[0])
        points = (
            (here[0] + _BACK_OFF * math.cos(yaw), here[1] + _BACK_OFF * math.sin(yaw), here[2])
            for yaw in (away + math.radians(turn) for turn in _BACK_OFF_TURNS)
        )
        return next((point for point in points if self._can_run(here, point)), None)

    def step_aside(self, target: Vector) -> Vector | None:
        """Returns a point beside the body, or None if the way to `target` needs or has none."""
        here, body = self._senses.position, self._body
        if not self.is_in_contact or not (length := flat_distance(here, target)):
            return None
        x, y = (target[0] - here[0]) / length, (target[1] - here[1]) / length
        ahead = (body[0] - here[0]) * x + (body[1] - here[1]) * y
        if ahead < _IN_THE_WAY_COSINE * flat_distance(here, body):
            return None
        if self._aside is None or self._aside[0] != target:
            # Two bots that meet head-on both keep right, so they choose opposite sides.
            body_is_right = (body[1] - here[1]) * x - (body[0] - here[0]) * y > _OFF_CENTER
            points = (
                (body[0] - y * side * step, body[1] + x * side * step, here[2])
                for step in _STEPS_ASIDE
                for side in ((-1, 1) if body_is_right else (1, -1))
            )
            self._aside = target, next((p for p in points if self._can_run(here, p)), None)
        return self._aside[1]
