"""Capture the flag."""

import math
from dataclasses import dataclass

import numpy as np

from defilade.arena.pawn import Life
from defilade.arena.rules.combat.combat_log import FlagMoved
from defilade.arena.rules.sounds import Sounds
from defilade.arena.rules.state import Players
from defilade.planner.maps.collision.hazards import Hazards
from defilade.planner.maps.graph import WaypointKind
from defilade.planner.maps.network import regions
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector, flat_distance

_RETURN_SECONDS = 25.0
_FLAG_RADIUS = 24.0  # CTFFlag, when dropped
_HOME_RADIUS, _DROPPED_RADIUS, _TOUCH_HEIGHT = 25.0 + 48.0, 25.0 + _FLAG_RADIUS, 44.0 + 30.0
_CAPTURE_POINTS, _RETURN_POINTS = 5, 3
_LOUDNESS = 2.0


@dataclass(eq=False)
class TeamFlag:
    id: str
    team: int
    home: Vector
    position: Vector
    holder: Life | None = None
    returns_at: float = math.inf
    taken_at: float = -math.inf
    """When it last left its base."""

    @property
    def state(self) -> str:
        return "Held" if self.holder else "Home" if self.returns_at == math.inf else "Dropped"

    def go_home(self) -> None:
        self.position, self.holder, self.returns_at = self.home, None, math.inf


def flag_bases(world: TacticalMap) -> list[Vector]:
    """Returns the map's bases, or else the two path nodes that are farthest apart both ways."""
    waypoints = world.graph.waypoints
    if len(world.flag_bases) == 2:
        return [world.position_of(base) for base in world.flag_bases.values()]
    plain = [w.kind in (WaypointKind.PATH, WaypointKind.START) for w in waypoints]
    main = np.flatnonzero((regions(world.network) == 0) & plain) if any(plain) else np.arange(1)
    seconds = world.travel_table[np.ix_(main, main)]
    pair = np.unravel_index(np.minimum(seconds, seconds.T).argmax(), seconds.shape)
    return [waypoints[main[index]].position for index in pair]


def new_flags(world: TacticalMap) -> list[TeamFlag]:
    ids = [world.graph.full_id(name) for name in ("xRedFlag0", "xBlueFlag0")]
    return [TeamFlag(ids[team], team, base, base) for team, base in enumerate(flag_bases(world))]


def play_flags(
    flags: list[TeamFlag], players: Players, hazards: Hazards, sounds: Sounds, now: float
) -> list[FlagMoved]:
    """Carries, drops, returns and captures the flags, for one tick. Returns those moves."""
    moves = []
    for flag in flags:
        if flag.holder:
            flag.position = flag.holder.body.position
            if flag.holder.pawn.life is not flag.holder:
                moves.append(FlagMoved(flag.holder.pawn, "dropped", flag.team, flag.position))
                flag.holder, flag.returns_at = None, now + _RETURN_SECONDS
                if _is_destroyed(flag, hazards):
                    moves.append(FlagMoved(None, "returned", flag.team, flag.position))
                    flag.go_home()
        elif now >= flag.returns_at:
            moves.append(FlagMoved(None, "returned", flag.team, flag.position))
            flag.go_home()
        else:
            was_home = flag.state == "Home"
            radius = _HOME_RADIUS if was_home else _DROPPED_RADIUS
            for life in players.lives:
                here = life.body.position
                if (
                    flat_distance(here, flag.position) < radius
                    and abs(here[2] - flag.position[2]) < _TOUCH_HEIGHT
                ):
                    moves += _touch(flag, flags[1 - flag.team], life, players)
                    if flag.holder:
                        flag.taken_at = now if was_home else flag.taken_at
                        life.protected_until = -math.inf
                        sounds.make_noise(life, here, _LOUDNESS)
                        break
    return moves


def _is_destroyed(flag: TeamFlag, hazards: Hazards) -> bool:
    """Returns whether a dropped flag is in a pain volume or below KillZ, which sends it home."""
    # The game's flag falls to the ground. Ours stays put, so test down to a pawn's feet.
    touched = hazards.pain_volumes_touching(flag.position, _FLAG_RADIUS, BODY_HALF_HEIGHT)
    is_in_pain = any(volume.damage_per_second > 0 for volume in touched)
    return is_in_pain or hazards.kill_z_above(flag.position) is not None


def _touch(flag: TeamFlag, other: TeamFlag, life: Life, players: Players) -> list[FlagMoved]:
    pawn, here = life.pawn, life.body.position
    if pawn.team != flag.team:
        flag.holder, flag.returns_at = life, math.inf
        return [FlagMoved(pawn, "taken", flag.team, here)]
    if flag.state == "Dropped":
        flag.go_home()
        pawn.score += _RETURN_POINTS
        return [FlagMoved(pawn, "returned", flag.team, here)]
    if other.holder is life:
        other.go_home()
        pawn.score += _CAPTURE_POINTS
        players.team_scores[flag.team] += 1
        return [FlagMoved(pawn, "captured", other.team, here)]
    return []
