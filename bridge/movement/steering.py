"""What the follower wants of the server."""

from typing import NamedTuple

from defilade.bridge.gamebots.commands import Jump
from defilade.ut2004.game import DOUBLE_JUMP_DELAY, JUMP_SPEED, Vector
from defilade.ut2004.jumps import Arc


class Steering(NamedTuple):
    """Where to run, and then on to. With no `first`, stand still."""

    first: Vector | None
    second: Vector | None = None
    jump: Jump | None = None


STAND_STILL = Steering(None)


def jump_command(arc: Arc) -> Jump:
    if arc.is_double:
        return Jump(True, DOUBLE_JUMP_DELAY, JUMP_SPEED + arc.second_speed)
    return Jump(False)
