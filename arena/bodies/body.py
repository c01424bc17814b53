"""The interface of a pawn's body, whether it has physics or keeps to the links."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from defilade.ut2004.game import Vector


class Body(ABC):
    position: Vector
    velocity: Vector = (0.0, 0.0, 0.0)
    is_on_ground: bool = True
    pace: float = 1.0
    """The body's speed as a share of running speed."""
    landing_speed: float = 0.0
    """The speed of a landing that the game has yet to handle. Infinite below the world."""
    wall: Vector | None = None
    """The normal of the wall that the body ran into in the last tick, if any."""

    @property
    @abstractmethod
    def sight_point(self) -> int: ...

    @abstractmethod
    def run_to(self, targets: Sequence[Vector]) -> None:
        """Runs straight to each target in turn, and then stops."""

    @abstractmethod
    def advance(self, seconds: float) -> None: ...

    def jump(self, speed: float, second_speed: float = 0.0, delay: float = 0.0) -> None:
        """Leaves the ground, if the body has physics."""
        return

    def dodge(self, x: float, y: float) -> None:
        return

    def push(self, velocity: Vector) -> None:
        """Adds to the body's velocity, which takes it off the ground."""
        return
