"""The planner's answer."""

from enum import StrEnum

from msgspec import Struct

from planner.game import Vector
from planner.maps.graph import LinkKind


class Status(StrEnum):
    FOUND = "found"
    PARTIAL = "partial"
    UNREACHABLE = "unreachable"


class Hints(Struct, frozen=True, omit_defaults=True):
    """Advice for the layer that moves the bot."""


class Step(Struct, frozen=True):
    """Reach `position` by this kind of `move`."""

    position: Vector
    move: LinkKind
    hints: Hints


class Route(Struct, frozen=True):
    status: Status
    waypoints: list[str]
    """Full ids, both ends included. Empty when the goal is unreachable."""
    steps: list[Step]
    """One for each waypoint. The first leads from the bot's position onto the graph."""
    length: float
    seconds: float
    cost: float

    @property
    def found(self) -> bool:
        return self.status is Status.FOUND
