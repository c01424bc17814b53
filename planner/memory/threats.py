"""From the team's tracks to the threats that the terms price."""

import numpy as np

from defilade.base.compiled import as_int64, subroutine
from defilade.planner.maps.sight.sight import look_from, sees
from defilade.planner.memory import beliefs
from defilade.planner.memory.layout import NEVER, EnemyTrack, TeamMemory
from defilade.planner.memory.scene import THREATS_PER_BELIEF, Scene
from defilade.planner.memory.tracking import find_track
from defilade.planner.profiles.settings import BELIEFS
from defilade.ut2004.game import Vector
from defilade.ut2004.vectors import distance, position_of, row

_FRESH_SECONDS = 0.3  # A team-mate's sighting holds until its next request.
_SPREAD = BELIEFS.index("spread")


@subroutine
def list_threats(scene: Scene, team: TeamMemory) -> None:
    request, now = scene.request, team.summary.time
    forget_seconds = request.settings.forget_seconds
    spreads = as_int64(request.settings.belief) == _SPREAD
    has_looked = False
    scene.summary.threat_count = 0
    for index in range(team.summary.track_count):
        track = team.tracks[index]
        age = now - track.time
        certainty = min(max(1 - age / (forget_seconds + _FRESH_SECONDS), 0.0), 1.0)
        track.certainty = certainty
        if age > max(forget_seconds, _FRESH_SECONDS):
            track.time = NEVER
        elif spreads and (age > _FRESH_SECONDS or track.is_spread):
            if not has_looked:
                beliefs.look_round(request, scene.in_view)
                has_looked = True
            _add_belief(scene, team, index, certainty)
        elif track.point >= 0:
            _add(scene, track, position_of(track), track.point, track.waypoint, certainty, False)
    if has_looked:
        for waypoint in range(len(scene.in_view)):
            team.looked_at[waypoint] = now if scene.in_view[waypoint] else team.looked_at[waypoint]
    for enemy in request.enemies[: request.header.enemy_count]:
        if enemy.visible:
            _confirm_sight(scene, team.tracks[find_track(team, enemy.key)])


@subroutine
def _add_belief(scene: Scene, team: TeamMemory, index: int, certainty: float) -> None:
    """Adds threats at a few of the belief's waypoints, which stand for all of them."""
    world, now = scene.world, team.summary.time
    track, since = team.tracks[index], team.possible_since[index]
    if not track.is_spread:
        beliefs.start_belief(track, since)
    beliefs.spread(world.network, since, team.looked_at, now, scene.stack)
    wanted = min(beliefs.rule_out(world, track, since, scene.in_view, now), THREATS_PER_BELIEF)
    presence = certainty / max(wanted, 1)
    for waypoint in world.shuffled:
        if wanted == 0:
            break
        if since[waypoint] < np.inf:
            place = as_int64(waypoint)
            _add(scene, track, row(world.network.position, place), place, place, presence, False)
            wanted -= 1


@subroutine
def _confirm_sight(scene: Scene, track: EnemyTrack) -> None:
    """Where baked sight denies what the bot sees, adds the nearest point that does see the bot."""
    world, here = scene.world, scene.request.location.point
    if track.point < 0 or sees(world.sight_bits, here, track.point):
        return
    nearest, least_gap = here, np.inf
    for point in range(len(world.sight_points)):
        if sees(world.sight_bits, here, point):
            gap = distance(row(world.sight_points, point), position_of(track))
            if gap < least_gap:
                nearest, least_gap = point, gap
    _add(scene, track, position_of(track), nearest, track.waypoint, 1.0, True)


@subroutine
def _add(
    scene: Scene,
    track: EnemyTrack,
    position: Vector,
    point: int,
    waypoint: int,
    presence: float,
    is_duplicate: bool,
) -> None:
    if scene.summary.threat_count == len(scene.threats):
        return
    threat = scene.threats[scene.summary.threat_count]
    scene.summary.threat_count += 1
    threat.x, threat.y, threat.z = position
    threat.point, threat.waypoint = point, waypoint
    threat.is_duplicate = is_duplicate
    threat.presence = presence
    threat.strength, threat.reach = track.strength, track.reach
    threat.age = max(scene.request.header.time - track.time, 0.0)
    reach, effective_range = track.reach, scene.request.settings.effective_range
    if effective_range:
        reach = min(reach, max(effective_range, 1.0) * track.strength)
    threat.falloff = 1 / reach**2
    look_from(scene.world.views, point)
