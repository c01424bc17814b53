"""The true state of a game and what has happened in it, which no bot is told."""

from msgspec import Struct
from msgspec.structs import replace

from defilade.arena.game import Game
from defilade.arena.pawn import Pawn
from defilade.arena.rules.combat.combat_log import CombatEvent, Death, FlagMoved, Injury, Taken
from defilade.bridge.perception.flags import Flag
from defilade.ut2004.game import Vector

TEAMS = ("red", "blue")


class PlayerState(Struct, frozen=True):
    name: str
    id: str
    """The id by which bots know it."""
    team: str
    score: int
    deaths: int
    is_alive: bool = False
    position: Vector | None = None
    """None while it is dead, like `velocity`, `facing` and `weapon`."""
    velocity: Vector | None = None
    facing: Vector | None = None
    health: int = 0
    armor: int = 0
    weapon: str | None = None
    weapons: dict[str, int] = {}
    has_flag: bool = False


class GameEvent(Struct, frozen=True):
    time: float
    kind: str
    """`damage`, `kill`, `pickup`, or `flag_` and `taken`, `dropped`, `returned` or `captured`."""
    player: str | None
    """The name of the player who did it, or None if the level did."""
    target: str | None = None
    """The player who was hurt or killed, or the team whose flag it is."""
    amount: float = 0
    """The health and armour that were lost."""
    type: str | None = None
    """The class of the killing damage or of the pickup, without its package."""


def player_state(game: Game, pawn: Pawn, team: int) -> PlayerState:
    dead = PlayerState(pawn.name, pawn.id, TEAMS[team], pawn.score, pawn.deaths)
    if (life := pawn.life) is None:
        return dead
    return replace(
        dead,
        is_alive=True,
        position=life.center,
        velocity=life.body.velocity,
        facing=life.facing,
        health=life.vitals.health,
        armor=int(life.vitals.armor),
        weapon=life.weapon,
        weapons={weapon: life.ammo[weapon] for weapon in life.weapons},
        has_flag=any(flag.holder is life for flag in game.flags),
    )


def flag_states(game: Game) -> dict[int, Flag]:
    return {
        flag.team: Flag(
            flag.team,
            flag.home,
            flag.state.lower(),
            flag.position,
            flag.holder.pawn.id if flag.holder else None,
        )
        for flag in game.flags
    }


def event_of(entry: CombatEvent, time: float) -> GameEvent | None:
    """Returns None for a shot, and for a hit that did no harm."""
    match entry:
        case Injury(victim, attacker, amount) if amount:
            return GameEvent(time, "damage", _name(attacker), victim.name, amount)
        case Death(victim, killer, cause, _):
            return GameEvent(time, "kill", _name(killer), victim.name, 0, cause.rpartition(".")[2])
        case Taken(taker, pickup, _):
            return GameEvent(time, "pickup", taker.name, type=pickup.rpartition(".")[2])
        case FlagMoved(player, move, team, _):
            return GameEvent(time, f"flag_{move}", _name(player), TEAMS[team])
    return None


def _name(pawn: Pawn | None) -> str | None:
    return pawn.name if pawn else None
