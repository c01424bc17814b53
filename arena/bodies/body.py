"""The interface of a pawn's body, whether it has physics or keeps to the links."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from defilade.ut2004.game import BODY_HALF_HEIGHT, CROUCHED_HALF_HEIGHT, SLOW_PACE, Vector


class Body(ABC):
    position: Vector
    """The middle of the body as it would be if it stood."""
    velocity: Vector = (0.0, 0.0, 0.0)
    is_on_ground: bool = True
    run_pace: float = 1.0
    """The share of the game's running speed at which this body runs."""
    is_walking: bool = False
    wants_to_crouch: bool = False
    is_crouched: bool = False
    """It stays true under a low ceiling, whatever the pawn wants."""
    landing_speed: float = 0.0
    """The speed of a landing that the game has yet to handle. Infinite below the world."""
    wall: Vector | None = None
    """The normal of the wall that the body ran into in the last tick, if any."""
    bumped: "Body | None" = None
    """The body that it ran into in the last tick, if any."""

    @property
    def pace(self) -> float:
        """The body's speed now, as a share of the game's running speed."""
        return self.run_pace * (SLOW_PACE if self.is_crouched or self.is_walking else 1.0)

    @property
    def half_height(self) -> float:
        return CROUCHED_HALF_HEIGHT if self.is_crouched else BODY_HALF_HEIGHT

    @property
    @abstractmethod
    def sight_point(self) -> int: ...

    @abstractmethod
    def run_to(self, targets: Sequence[Vector]) -> None:
        """Runs straight to each target in turn, and then stops."""

    @abstractmethod
    def advance(self, seconds: float, bodies: Sequence["Body"]) -> None:
        """Moves through one tick. `bodies` are all those in the level, and may block this one."""

    def jump(self, speed: float, second_speed: float = 0.0, delay: float = 0.0) -> None:
        """Leaves the ground, if the body has physics."""
        return

    def dodge(self, x: float, y: float) -> None:
        return

    def push(self, velocity: Vector) -> None:
        """Adds to the body's velocity, which takes it off the ground."""
        return
