"""Keeps a track, which is the latest report, for each enemy that the team knows of."""

import numpy as np

from defilade.base.compiled import subroutine
from defilade.planner.maps.locator import FARTHEST_SNAP, snap
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.memory import beliefs
from defilade.planner.memory.layout import NEVER, EnemyTrack, TeamMemory
from defilade.planner.request.tables import EnemyRow, Request
from defilade.ut2004.items import NO_WEAPON, REACHES, STRENGTHS, weapon_number
from defilade.ut2004.vectors import position_of

_SPAWN_WEAPON = weapon_number("AssaultRifle")
_STALE_SECONDS = 1.0


@subroutine
def track_enemies(request: Request, team: TeamMemory) -> bool:
    """Records the request's enemies, and returns whether they call for a new search."""
    header = request.header
    for track in team.tracks[: team.summary.track_count]:
        if track.key < 0:  # An enemy with no id lasts for one request.
            track.time = NEVER
    for key in request.deaths[: request.counts.deaths]:
        _note_death(request, team, _claim_track(team, key))
    is_surprising = request.counts.deaths > 0
    for enemy in request.enemies[: header.enemy_count]:
        track = team.tracks[_claim_track(team, enemy.key)]
        # A team-mate's clock may be ahead, but a sighting made now must count as the newest.
        seen_at = team.summary.time if enemy.time >= header.time else enemy.time
        if seen_at >= track.time:
            is_surprising |= seen_at > track.time + _STALE_SECONDS
            is_surprising |= enemy.visible and not track.was_visible
            _note_sighting(request.world, track, enemy, seen_at)
    return is_surprising


def whereabouts(team: TeamMemory, key: int) -> dict[int, float]:
    """Returns the waypoints where the enemy with this id may be, each with its chance."""
    index = find_track(team, key)
    if index < 0 or (track := team.tracks[index]).time == NEVER:
        return {}
    waypoints = [int(track.waypoint)]
    if track.is_spread:
        waypoints = np.flatnonzero(np.isfinite(team.possible_since[index])).tolist()
    return dict.fromkeys(waypoints, float(track.certainty) / max(len(waypoints), 1))


@subroutine
def find_track(team: TeamMemory, key: int) -> int:
    """Returns the index of that enemy's track, or -1."""
    for index in range(team.summary.track_count):
        if team.tracks[index].key == key:
            return index
    return -1


@subroutine
def _claim_track(team: TeamMemory, key: int) -> int:
    """Returns the index of that enemy's track, and starts a blank track for a new enemy."""
    index = find_track(team, key)
    if index < 0:
        index = _spare_track(team)
        team.tracks[index].key = key
        team.tracks[index].time = NEVER
    team.summary.mentions += 1
    team.tracks[index].mentioned = team.summary.mentions
    return index


@subroutine
def _spare_track(team: TeamMemory) -> int:
    """Returns an unused track, or else the track that has gone longest without a mention."""
    if team.summary.track_count < len(team.tracks):
        team.summary.track_count += 1
        return team.summary.track_count - 1
    oldest = 0
    for index in range(len(team.tracks)):
        if team.tracks[index].mentioned < team.tracks[oldest].mentioned:
            oldest = index
    return oldest


@subroutine
def _note_death(request: Request, team: TeamMemory, index: int) -> None:
    """Believes a dead enemy to be at any start, with the weapon that players spawn with."""
    track = team.tracks[index]
    track.time = request.header.time if len(request.world.starts) else NEVER
    track.strength, track.reach = STRENGTHS[_SPAWN_WEAPON], REACHES[_SPAWN_WEAPON]
    track.point, track.waypoint = -1, 0
    track.was_visible = False
    beliefs.respawn_belief(request.world, track, team.possible_since[index])


@subroutine
def _note_sighting(world: MapTables, track: EnemyTrack, enemy: EnemyRow, seen_at: float) -> None:
    position = position_of(enemy)
    track.point, track.waypoint, gap, _ = snap(
        world.network, world.locator, position, enemy.waypoint
    )
    track.x, track.y, track.z = position
    # A player who travels by translocator draws a weapon as soon as there is something to shoot.
    weapon = enemy.weapon if STRENGTHS[enemy.weapon] > 0 else NO_WEAPON
    if weapon != NO_WEAPON or track.time == NEVER:
        track.strength, track.reach = STRENGTHS[weapon], REACHES[weapon]
    # An enemy far off the map, such as a spectator, threatens nothing unless the bot sees it.
    track.time = seen_at if gap <= FARTHEST_SNAP or enemy.visible else NEVER
    track.was_visible = enemy.visible
    track.is_spread = False
