"""All that the follower needs to know of the body that it steers."""

from collections.abc import Mapping
from typing import Protocol

from defilade.bridge.perception.perception import LiftSighting
from defilade.planner.maps.graph import Graph
from defilade.ut2004.game import Vector


class BodySense(Protocol):
    """A GameBots bot's `Perception` has these, and so has a stock bot in the arena."""

    @property
    def time(self) -> float: ...

    @property
    def position(self) -> Vector: ...

    @property
    def velocity(self) -> Vector: ...

    @property
    def graph(self) -> Graph: ...

    @property
    def lifts(self) -> Mapping[str, LiftSighting]:
        """The lifts that the bot knows of now, by the id of the waypoint at each one's centre."""
