"""What a client sends. A field's key is its name in PascalCase; None is not written."""

from msgspec import Struct, field

from bridge.gamebots.values import Rotator
from planner.game import Vector


class Command(Struct, rename="pascal", gc=False):
    pass


class Ready(Command, tag="READY"):
    pass


class Password(Command, tag="PASSWORD"):
    password: str | None = None


class Init(Command, tag="INIT"):
    name: str | None = None
    team: int | None = None
    desired_skill: float | None = None
    should_lead_target: bool | None = None
    manual_spawn: bool | None = None
    location: Vector | None = None
    rotation: Rotator | None = None


class Configure(Command, tag="CONF"):
    """The one command whose keys are case-sensitive."""

    name: str | None = None
    manual_spawn: bool | None = None
    speed_multiplier: float | None = None
    vision_time: float | None = None
    synchronous_off: bool | None = None


class Move(Command, tag="MOVE"):
    first_location: Vector | None = None
    second_location: Vector | None = None
    focus_target: str | None = None
    focus_location: Vector | None = None


class Stop(Command, tag="STOP"):
    pass


class Jump(Command, tag="JUMP"):
    double_jump: bool | None = None
    delay: float | None = None
    force: float | None = None


class Respawn(Command, tag="RESPAWN"):
    start_location: Vector | None = None
    start_rotation: Rotator | None = None


class GetNavs(Command, tag="GETNAVS"):
    pass


class GetItems(Command, tag="GETINVS"):
    pass


class FastTrace(Command, tag="FTRACE"):
    id: str | None = None
    start: Vector | None = field(default=None, name="From")
    to: Vector | None = None


class Trace(Command, tag="TRACE"):
    id: str | None = None
    start: Vector | None = field(default=None, name="From")
    to: Vector | None = None
    trace_actors: bool | None = None


class StartPlayers(Command, tag="STARTPLRS"):
    pass


class EndPlayers(Command, tag="ENDPLRS"):
    pass


class Ping(Command, tag="PING"):
    pass


class Quit(Command, tag="QUIT"):
    pass


class Disconnect(Command, tag="DISCONNECT"):
    pass
