"""What a bot tells the planner. Only its position is required."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct

from defilade.base.errors import unknown
from defilade.planner.maps.places import Place, as_place
from defilade.ut2004.game import Vector


class Intent(StrEnum):
    FIGHT = "fight"
    ARRIVE = "arrive"
    ESCAPE = "escape"
    ROAM = "roam"


INTENTS = tuple(Intent)
FIGHT, ARRIVE, ESCAPE, ROAM = range(len(INTENTS))
"""Compiled code knows each intent by its index."""
_INTENT_NUMBERS = {intent.value: number for number, intent in enumerate(INTENTS)}


def intent_number(name: str) -> int:
    """Returns the intent's index in `INTENTS`, by which curves and compiled code know it."""
    if (number := _INTENT_NUMBERS.get(name)) is None:
        raise unknown("intent", str(name), _INTENT_NUMBERS)
    return number


def team_label(team: object) -> str | None:
    """Returns one spelling for all names of a team, such as `0`, `0.0` and `"0"`."""
    if team is None:
        return None
    if type(team) is int:
        return str(team)
    return str(team).strip().lower().removesuffix(".0")


class Enemy(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Where an enemy was seen, heard or reported."""

    position: Place
    id: str | None = None
    """Lets the planner keep track of it once it is out of sight."""
    weapon: str | None = None
    visible: bool = False
    """The bot sees it now, whatever the map's baked sight says."""
    time: float | None = None
    """When it was there, if not now."""


def as_enemy(given: Any) -> Enemy:
    """Returns the report for an `Enemy`, for a `Player`, who is in sight, or for any place."""
    if isinstance(given, Enemy):
        return given
    if hasattr(given, "weapon") and hasattr(given, "id"):
        return Enemy(as_place(given), given.id, given.weapon, visible=True)
    return Enemy(given)


class Belief(list[str]):
    """The waypoints where an enemy may be."""

    def __init__(self, chances: Iterable[tuple[str, float]] = ()) -> None:
        self.chances = dict(chances)
        """Each waypoint's chance. The sum falls from 1 to 0 as the last report ages."""
        super().__init__(self.chances)


class Leader(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A team-mate to follow. If it asks this planner for its routes, its id is enough."""

    id: str
    position: Place | None = None
    """Where it was last seen."""
    velocity: Vector | None = None
    goal: Place | None = None
    """Where it must be heading, such as a carrier's base."""
    time: float | None = None
    """When it was seen, if not now."""


class Zone(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A ball to keep out of. With a `velocity` it is a projectile, and the ball is its splash."""

    position: Place
    radius: float
    velocity: Vector | None = None


class BotState(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    position: Place
    health: float = 100.0
    armor: float = 0.0
    enemies: Sequence[Enemy | Place] = ()
    time: float | None = None
    team: int | str | None = None
    facing: Vector | None = None
    weapon: str | None = None
    """The class of the weapon that the bot would fight with."""
    ammo: float | None = None
    """Rounds for that weapon."""
    weapons: Sequence[str] = ()
    """The other weapons that it carries."""
    weapon_stay: bool = False
    """The server leaves weapons lying, and a bot gains nothing from one that it has."""
    flag_game: bool = False
    """Captures decide the match, so time counts for more than frags do."""
    has_flag: bool = False
    intent: str | None = None
    teammates: Sequence[Place] = ()
    zones: Sequence[Zone] = ()
    # What has happened since the last request.
    died: bool = False
    killed: Sequence[str] = ()
    """The ids of enemies that have died."""
    pickups_present: Sequence[Place] = ()
    pickups_absent: Sequence[Place] = ()
    pickups_taken: Sequence[Place] = ()
    """The pickups that the bot took, or saw or heard being taken."""
    failed_links: Sequence[tuple[str, str]] = ()
    match_start: float = 0.0
    """The `time` at which the match last restarted, from which super pickups are delayed."""
