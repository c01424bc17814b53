"""From the enemies in a request, and those remembered, to the threats that the terms price."""

import numpy as np

from planner.compiled import subroutine, whole
from planner.costs.scene import PLACES_A_BELIEF, Scene, Terrain
from planner.costs.weighting import Strategy
from planner.game import Vector
from planner.items import WEAPONS
from planner.maps.locator import FARTHEST_SNAP, snap
from planner.maps.sight import sees
from planner.memory import beliefs
from planner.memory.layout import NEVER, TeamMemory
from planner.records import Record
from planner.search.workspace import Workspace
from planner.vectors import distance, position_of, row

_SPAWN_STRENGTH, _SPAWN_REACH = WEAPONS["assaultrifle"].strength, WEAPONS["assaultrifle"].reach
_FRESH_SECONDS = 0.3  # A team-mate's sighting holds until its next request.


@subroutine
def track_enemies(work: Workspace, team: TeamMemory) -> None:
    question, terrain, footing = work.question, work.terrain, work.footing[0]
    body, summary = question.body[0], team.summary[0]
    for track in team.tracks[: summary.tracks]:
        if not track.is_named:
            track.time = NEVER
    for death in question.deaths[: body.deaths]:
        track = _claim(team, death.slot)
        track.time = body.time if len(terrain.starts) else NEVER
        track.strength, track.reach, track.is_named = _SPAWN_STRENGTH, _SPAWN_REACH, True
        track.was_visible, track.point, track.waypoint = False, -1, 0
        beliefs.respawn_belief(terrain, track, team.possible_since[death.slot])
        footing.has_news = True
    for enemy in question.enemies[: body.enemies]:
        track = _claim(team, enemy.slot)
        if enemy.time >= body.time:
            enemy.time = summary.time  # A team-mate's clock may be ahead, but this is no older.
        if enemy.is_new:
            track.time = NEVER
        if enemy.time >= track.time:
            is_stale = enemy.time > track.time + 1
            footing.has_news |= is_stale or (enemy.visible and not track.was_visible)
            _collapse(terrain, track, enemy)


@subroutine
def _claim(team: TeamMemory, slot: int) -> Record:
    summary = team.summary[0]
    while summary.tracks <= slot:
        team.tracks[summary.tracks].time = NEVER
        summary.tracks += 1
    return team.tracks[slot]


@subroutine
def _collapse(terrain: Terrain, track: Record, enemy: Record) -> None:
    position = position_of(enemy)
    track.point, track.waypoint, gap = snap(
        terrain.network, terrain.locator, position, enemy.waypoint
    )
    if enemy.is_armed or track.time == NEVER:
        track.strength, track.reach = enemy.strength, enemy.reach
    # One far off the map, such as a spectator, threatens nothing unless the bot sees it.
    track.time = enemy.time if gap <= FARTHEST_SNAP or enemy.visible else NEVER
    track.x, track.y, track.z = position
    track.is_named, track.was_visible, track.is_spread = enemy.is_named, enemy.visible, False


@subroutine
def list_threats(work: Workspace, strategy: Strategy, team: TeamMemory) -> None:
    terrain, scene, body = work.terrain, work.scene, work.question.body[0]
    now, has_looked = team.summary[0].time, False
    scene.tally[0].threats = 0
    for slot in range(team.summary[0].tracks):
        track = team.tracks[slot]
        age = now - track.time
        if age > max(strategy.forget_seconds, _FRESH_SECONDS):
            track.time = NEVER
            continue
        certainty = min(max(1 - age / (strategy.forget_seconds + _FRESH_SECONDS), 0.0), 1.0)
        if (age <= _FRESH_SECONDS and not track.is_spread) or not strategy.spreads_beliefs:
            if track.point >= 0:
                _add(scene, position_of(track), track.point, track.waypoint, slot, certainty, track)
            continue
        if not has_looked:
            beliefs.look_round(terrain, body, work.footing[0].point, work.looking)
            has_looked = True
        _add_belief(work, team, slot, certainty)
    if has_looked:
        for waypoint in range(len(work.looking)):
            team.looked_at[waypoint] = now if work.looking[waypoint] else team.looked_at[waypoint]
    for enemy in work.question.enemies[: body.enemies]:
        if enemy.visible:
            _confirm_sight(work, team.tracks[enemy.slot], enemy.slot)
    for threat in scene.threats[: scene.tally[0].threats]:
        threat.falloff = max(threat.falloff, 1 / (strategy.effective_range * threat.strength) ** 2)


@subroutine
def _add_belief(work: Workspace, team: TeamMemory, slot: int, certainty: float) -> None:
    """A few of the belief's waypoints stand for all of them."""
    terrain, track, since = work.terrain, team.tracks[slot], team.possible_since[slot]
    now = team.summary[0].time
    if not track.is_spread:
        beliefs.start_belief(track, since)
    beliefs.spread(terrain, since, team.looked_at, now, work.queue)
    wanted = min(beliefs.clear(terrain, track, since, work.looking, now), PLACES_A_BELIEF)
    presence = certainty / max(wanted, 1)
    for waypoint in terrain.shuffled:
        if wanted == 0:
            break
        if since[waypoint] < np.inf:
            position = row(terrain.network.position, waypoint)
            _add(work.scene, position, whole(waypoint), whole(waypoint), slot, presence, track)
            wanted -= 1


@subroutine
def _confirm_sight(work: Workspace, track: Record, slot: int) -> None:
    """Where baked sight denies what the bot sees, add the nearest point that does see the bot."""
    terrain, here = work.terrain, work.footing[0].point
    if track.point < 0 or sees(terrain.bits, here, track.point):
        return
    best, least = here, np.inf
    for point in range(len(terrain.points)):
        if sees(terrain.bits, here, point):
            gap = distance(row(terrain.points, point), position_of(track))
            if gap < least:
                best, least = point, gap
    _add(work.scene, position_of(track), best, track.waypoint, -1 - slot, 1.0, track)


@subroutine
def _add(
    scene: Scene, at: Vector, point: int, waypoint: int, slot: int, presence: float, track: Record
) -> None:
    tally = scene.tally[0]
    if tally.threats < len(scene.threats):
        threat = scene.threats[tally.threats]
        threat.x, threat.y, threat.z = at
        threat.point, threat.waypoint, threat.enemy = point, waypoint, slot
        threat.presence, threat.strength = presence, track.strength
        threat.falloff = 1 / track.reach**2
        tally.threats += 1
