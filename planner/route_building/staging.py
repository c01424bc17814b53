"""Where a squad's member waits for the others, and from which side it then comes."""

import numpy as np

from defilade.base.compiled import as_int64, inlined, subroutine
from defilade.base.compiled.records import Row
from defilade.planner.maps.path import Path
from defilade.planner.maps.sight.sight import sees
from defilade.planner.memory.scene import Scene
from defilade.ut2004.vectors import minus, moved, position_of, row

LAST_RUN_SECONDS = 3.0
"""A member's side is where it is this long before it arrives. It waits no nearer, if it can."""
_EXPOSURE_GRADES = 4  # Chances that differ by less than a quarter count as equal.


class Staging(Row):
    x: float
    y: float
    z: float
    """Where the bot will be `LAST_RUN_SECONDS` before it arrives."""
    wait_at: int
    """How many steps it takes before it waits."""


@subroutine
def choose_staging(scene: Scene, path: Path, staging: Staging) -> None:
    """Chooses the last waypoint out of known enemies' sight, and if possible out of the goal's."""
    network, summary = scene.world.network, path.summary
    staging.x, staging.y, staging.z = here = position_of(scene.request.bot)
    staging.wait_at = 0
    if summary.is_direct:
        return
    least = _drawbacks(scene, path, scene.location.point, summary.seconds)
    seconds_left = summary.seconds
    for index in range(summary.link_count):
        link = path.links[index]
        end = as_int64(network.end[link])
        there, seconds_before = row(network.position, end), seconds_left
        seconds_left = _seconds_after(scene, path, index)
        if seconds_left < LAST_RUN_SECONDS <= seconds_before:
            share = (seconds_before - LAST_RUN_SECONDS) / (seconds_before - seconds_left)
            staging.x, staging.y, staging.z = moved(here, minus(there, here), share)
        here = there
        # A bot cannot stand on a pad, a lift or a teleporter, and it needs a run-up for a jump.
        is_between_walks = index + 1 < summary.link_count and network.on_foot[link]
        is_between_walks = is_between_walks and network.on_foot[path.links[index + 1]]
        if is_between_walks and not scene.world.harm.is_painful[end]:
            drawbacks = _drawbacks(scene, path, end, seconds_left)
            if drawbacks <= least:
                least, staging.wait_at = drawbacks, index + 2 - summary.links_begun


@inlined
def _seconds_after(scene: Scene, path: Path, index: int) -> float:
    seconds = path.summary.ending_seconds
    for link in path.links[index + 1 : path.summary.link_count]:
        seconds += scene.world.network.seconds[link]
    return seconds


@subroutine
def _drawbacks(
    scene: Scene, path: Path, point: int, seconds_left: float
) -> tuple[float, bool, bool]:
    """Returns what speaks against waiting at a sight point, the worst first."""
    bits, exposure = scene.world.sight_bits, 0.0
    for threat in scene.threats[: scene.summary.threat_count]:
        exposure += threat.presence * sees(bits, threat.point, point)
    is_near = seconds_left < LAST_RUN_SECONDS
    return np.ceil(exposure * _EXPOSURE_GRADES), is_near, sees(bits, path.summary.last, point)
