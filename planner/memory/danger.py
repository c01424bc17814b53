"""Where a team was lately hurt or killed."""

import numpy as np

from defilade.base.arrays import Floats
from defilade.base.compiled import fill, subroutine
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.memory.layout import NEVER, TeamMemory

DEATH_AS_DAMAGE = 100.0
_HALF_LIFE_SECONDS = 15.0
_RADIUS_SECONDS = 1.5


@subroutine
def note_harm(world: MapTables, team: TeamMemory, waypoint: int, damage: float) -> None:
    summary = team.summary
    if summary.danger_time == NEVER:
        fill(team.danger, 0)
    else:
        present_danger(team, team.danger)
    summary.danger_time = summary.time
    heat, seconds = team.danger, world.seconds_from[waypoint]
    for other in range(len(heat)):
        heat[other] += (
            damage / DEATH_AS_DAMAGE * max(1 - np.float64(seconds[other]) / _RADIUS_SECONDS, 0.0)
        )


@subroutine
def present_danger(team: TeamMemory, heat: Floats) -> None:
    """Writes the danger as it has decayed by now. A death counts 1, which is also the most."""
    summary, stored = team.summary, team.danger
    left = np.float32(0.5 ** ((summary.time - summary.danger_time) / _HALF_LIFE_SECONDS))
    for waypoint in range(len(heat)):
        heat[waypoint] = min(stored[waypoint], np.float32(1)) * left
