"""What the game asks of a body, however it moves."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from defilade.ut2004.game import Vector


class Body(ABC):
    position: Vector
    velocity: Vector = (0.0, 0.0, 0.0)
    is_on_ground: bool = True
    pace: float = 1.0
    """Its speed as a share of a run."""
    landing_speed: float = 0.0
    """Set by a landing. Infinite for a fall out of the world."""
    wall: Vector | None = None
    """Set, to its normal, by running into a wall."""

    @property
    @abstractmethod
    def sight_point(self) -> int: ...

    @abstractmethod
    def run_to(self, targets: Sequence[Vector]) -> None:
        """Run straight to each in turn, then stop dead."""

    @abstractmethod
    def advance(self, seconds: float) -> None: ...

    def jump(self, speed: float, second_speed: float = 0.0, delay: float = 0.0) -> None:
        """Leaves the ground, if the body has physics."""
        return

    def dodge(self, x: float, y: float) -> None:
        return

    def push(self, velocity: Vector) -> None:
        """Add to its velocity, which takes it off the ground."""
        return
