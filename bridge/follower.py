"""Turns a route into movement commands."""

import math

from bridge.gamebots.commands import Command, Jump, Move
from planner.game import Vector, between, flat_distance, share_along
from planner.maps.graph import LinkKind
from planner.route import Route

_ON_FOOT = (LinkKind.WALK, LinkKind.DOOR)
_REACHED = 40.0
_SAME_FLOOR = 70.0
_TAKE_OFF = 250.0


class Follower:
    def __init__(self, route: Route) -> None:
        self.route = route
        self._next = 0

    @property
    def has_arrived(self) -> bool:
        return self._next == len(self.route.steps)

    @property
    def can_change_route(self) -> bool:
        """A jump, a drop or a ride is finished first."""
        return self.has_arrived or self.route.steps[self._next].move in _ON_FOOT

    def advance(self, position: Vector) -> None:
        while not self.has_arrived and self._has_passed(position):
            self._next += 1

    def steer(self, position: Vector) -> list[Command]:
        """Two points at a time, since the server stops a bot dead at the last one."""
        step, *later = self.route.steps[self._next : self._next + 2]
        commands: list[Command] = [Move(step.position, later[0].position if later else None)]
        if step.move is LinkKind.JUMP and flat_distance(position, step.position) < _TAKE_OFF:
            commands.append(Jump())
        return commands

    def _has_passed(self, position: Vector) -> bool:
        here, *later = (step.position for step in self.route.steps[self._next : self._next + 2])
        if flat_distance(position, here) < _REACHED and abs(position[2] - here[2]) < _SAME_FLOOR:
            return True
        if not later:
            return False
        if self.route.steps[self._next + 1].move is LinkKind.TELEPORT:
            return math.dist(position, later[0]) < _TAKE_OFF
        share = share_along(here, later[0], position)
        return share > 0 and math.dist(position, between(here, later[0], share)) < 5
