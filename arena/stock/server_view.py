"""The parts of a match that stock bots may read, and the state that they all share."""

from dataclasses import dataclass
from random import Random

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.damage import Damage
from defilade.arena.rules.flags import TeamFlag
from defilade.arena.rules.modes import Mode
from defilade.arena.rules.pickups import Pickups
from defilade.arena.rules.state import Clock, Players
from defilade.arena.space import PlayingSpace
from defilade.arena.stock.paths import Paths
from defilade.planner.maps.tactical_map import TacticalMap


@dataclass(eq=False, slots=True)
class ServerView:
    world: TacticalMap
    mode: Mode
    space: PlayingSpace
    clock: Clock
    rng: Random
    players: Players
    pickups: Pickups
    flags: list[TeamFlag]
    damage: Damage
    paths: Paths

    def is_thief(self, suspect: Life, team: int) -> bool:
        """Returns whether the suspect carries that team's flag."""
        return bool(self.flags) and self.flags[team].holder is suspect
