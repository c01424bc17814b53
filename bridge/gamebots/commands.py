"""What a client sends. A field's key is its name in PascalCase; None is not written."""

from typing import Any

from msgspec import Struct, defstruct, field

from defilade.bridge.gamebots.values import CONTROL_VALUES, Rotator
from defilade.ut2004.game import Vector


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
    desired_accuracy: float | None = None
    should_lead_target: bool | None = None
    manual_spawn: bool | None = None
    location: Vector | None = None
    rotation: Rotator | None = None
    auto_trace: bool | None = None
    auto_pickup_off: bool | None = None


class Configure(Command, tag="CONF"):
    """The one command whose keys are case-sensitive."""

    name: str | None = None
    manual_spawn: bool | None = None
    speed_multiplier: float | None = None
    vision_time: float | None = None
    synchronous_off: bool | None = None
    sync_nav_points_off: bool | None = None
    auto_trace: bool | None = None
    auto_pickup_off: bool | None = None
    rotation_rate: Rotator | None = None


class Move(Command, tag="MOVE"):
    first_location: Vector | None = None
    second_location: Vector | None = None
    focus_target: str | None = None
    focus_location: Vector | None = None


class StopMoving(Command, tag="STOP"):
    pass


class Jump(Command, tag="JUMP"):
    double_jump: bool | None = None
    delay: float | None = None
    force: float | None = None


class RespawnBot(Command, tag="RESPAWN"):
    start_location: Vector | None = None
    start_rotation: Rotator | None = None
    id: str | None = None
    """The player to respawn, on the control port."""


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
    gb_bots: bool | None = field(default=None, name="GBBots")
    unreal_bots: bool | None = None


class EndPlayers(Command, tag="ENDPLRS"):
    pass


class Ping(Command, tag="PING"):
    pass


class Quit(Command, tag="QUIT"):
    pass


class Disconnect(Command, tag="DISCONNECT"):
    pass


class RunOn(Command, tag="CMOVE"):
    pass


class Dodge(Command, tag="DODGE"):
    direction: Vector | None = None
    """Relative to the way that the bot faces."""


class TurnTo(Command, tag="TURNTO"):
    target: str | None = None
    rotation: Rotator | None = None
    location: Vector | None = None


class Rotate(Command, tag="ROTATE"):
    amount: int | None = None
    axis: str | None = None


class Shoot(Command, tag="SHOOT"):
    target: str | None = None
    location: Vector | None = None
    alt: bool | None = None


class StopShooting(Command, tag="STOPSHOOT"):
    pass


class ChangeWeapon(Command, tag="CHANGEWEAPON"):
    id: str | None = None
    """An inventory id, or `best`."""


class SetCrouch(Command, tag="SETCROUCH"):
    crouch: bool | None = None


class SetWalk(Command, tag="SETWALK"):
    walk: bool | None = None


class GetPath(Command, tag="GETPATH"):
    id: str | None = None
    target: str | None = None
    location: Vector | None = None


class CheckReach(Command, tag="CHECKREACH"):
    id: str | None = None
    target: str | None = None
    location: Vector | None = None


class GetPlayers(Command, tag="GETPLRS"):
    pass


class AddInventory(Command, tag="ADDINV"):
    type: str | None = None


class ChangeTeam(Command, tag="CHANGETEAM"):
    team: int | None = None


class AddRay(Command, tag="ADDRAY"):
    id: str | None = None
    direction: Vector | None = None
    """Relative to the way that the bot faces."""
    length: float | None = None
    fast_trace: bool | None = None
    floor_correction: bool | None = None
    trace_actors: bool | None = None


class RemoveRay(Command, tag="REMOVERAY"):
    id: str | None = None


class Say(Command, tag="MESSAGE"):
    id: str | None = None
    """The one player that is to hear it."""
    text: str | None = None
    team_index: int | None = None
    is_global: bool | None = field(default=None, name="Global")


class SetName(Command, tag="SETNAME"):
    name: str | None = None


class Throw(Command, tag="THROW"):
    pass


class Pick(Command, tag="PICK"):
    id: str | None = None


class GetItemClass(Command, tag="GETITC"):
    type: str | None = None


class EndTurn(Command, tag="DONE"):
    """Ends a client's turn when the arena runs in lock-step. A real server ignores it."""


SendControlMessage: Any = defstruct(
    "SendControlMessage",
    [("bot_id", str | None, None), ("send_all", bool | None, None), *CONTROL_VALUES],
    bases=(Command,),
    tag="SENDCTRLMSG",
    module=__name__,
)

ROUTE_SLOTS = 32
SetRoute: Any = defstruct(
    "SetRoute",
    [(f"p{slot}", Vector | None, None) for slot in range(ROUTE_SLOTS)],
    bases=(Command,),
    tag="SETROUTE",
    module=__name__,
)


# The rest are for the control port.


class AddBot(Command, tag="ADDBOT"):
    """Adds one of the game's own bots."""

    name: str | None = None
    skill: float | None = None
    team: int | None = None
    start_location: Vector | None = None


class GetMaps(Command, tag="GETMAPS"):
    pass


class ChangeMap(Command, tag="CHANGEMAP"):
    map_name: str | None = None


class ConfigureGame(Command, tag="CONFGAME"):
    restart: bool | None = None
    goal_score: int | None = None
    time_limit: int | None = None


class Pause(Command, tag="PAUSE"):
    pause_all: bool | None = None
    pause_bots: bool | None = None


class SetGameSpeed(Command, tag="SETGAMESPEED"):
    speed: float | None = None


class Kick(Command, tag="KICK"):
    id: str | None = None


class KillPlayer(Command, tag="KILL"):
    id: str | None = None
