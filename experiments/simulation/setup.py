"""What a game is set up from: its rules, and how each player begins."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, NamedTuple

from defilade.arena.rules.combat.weapons import MODES
from defilade.arena.rules.modes import Mode
from defilade.base.errors import unknown, wrong_type
from defilade.base.limits import check_amount, check_name
from defilade.experiments.setup.options import Guards
from defilade.planner.maps.places import Where
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.profiles.profile_file import ProfileSource
from defilade.planner.terms.terms import Term
from defilade.ut2004.items import MOST_ARMOR, weapon_key, weapon_of

_MOST_HEALTH = 199
_WEAPON_NAMES = {name.lower(): name for name in MODES}


@dataclass(frozen=True)
class Participant:
    """A player, and how its first life begins. What is left out is as at any spawn."""

    bot: Any
    """A `Bot`, its class, `stock`, `reference` or `FILE.py`."""
    place: Where | None = None
    _: KW_ONLY
    facing: Where | float | None = None
    """A place to look at, a direction of length 1, or degrees from the x axis toward the y axis."""
    health: int = 100
    armor: int = 0
    weapons: Sequence[str] | Mapping[str, int] = ()
    """Weapons beyond the starting ones, or any weapons with their rounds. The first is in hand."""
    respawns: bool = True
    skill: float | None = None
    profile: ProfileSource | None = None
    name: str | None = None
    post: Where | None = None
    """A place for a stock bot to defend."""

    def __post_init__(self) -> None:
        check_amount("health", self.health, _MOST_HEALTH)
        check_amount("armor", self.armor, MOST_ARMOR)
        if self.health < 1:
            raise wrong_type("`health`", "at least 1", self.health)
        if self.skill is not None:
            check_skill(self.skill)
        if self.name is not None:
            check_name(self.name, "a player's name")
        self.rounds()

    def rounds(self) -> dict[str, int]:
        """Returns the rounds for each of `weapons`, by the arena's name for it."""
        given = [self.weapons] if isinstance(self.weapons, str) else self.weapons
        if not isinstance(given, Sequence | Mapping):
            raise wrong_type("`weapons`", "a list of names, or a dict of names and rounds", given)
        rounds = {}
        for name in given:
            if (known := _WEAPON_NAMES.get(weapon_key(str(name)))) is None:
                raise unknown("weapon", name, MODES)
            weapon = weapon_of(known)
            rounds[known] = given[name] if isinstance(given, Mapping) else weapon.loaded
            check_amount(f"the rounds for {known}", rounds[known], weapon.most_ammo)
        return rounds


class GameSetup(NamedTuple):
    world: TacticalMap
    mode: Mode
    seed: int
    sides: tuple[Sequence[Participant], Sequence[Participant]]
    """The players of sides A and B. In a one-sided mode, only the side that is red has any."""
    red_side: int = 0
    names: tuple[str, str] = ("Red", "Blue")
    """A player with no name of its own is named after its side, as in `Red-1`."""
    minutes: float = 5.0
    skill: float = 4.0
    terms: Sequence[Term] = ()
    guards: Guards = Guards.KNOWN
    defenders_skill: float | None = None
    roaming: int = 0
    """How many of an extraction's guards roam."""


def check_skill(skill: object) -> None:
    if isinstance(skill, bool) or not (isinstance(skill, Real) and 0 < float(skill) <= 7):
        raise wrong_type("`skill`", "above 0 and at most 7", skill)
