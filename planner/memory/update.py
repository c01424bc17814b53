"""Stores a request's reports in memory, and fills the scene from the request and the memory."""

import numpy as np

from defilade.base.compiled import fill, inlined, subroutine
from defilade.base.compiled.records import copy_record
from defilade.planner import changes
from defilade.planner.maps.collision.rays import cast
from defilade.planner.maps.locator import FARTHEST_SNAP, snap
from defilade.planner.maps.path import NO_PATH, Path
from defilade.planner.memory import danger, progress, respawns
from defilade.planner.memory.arrival_times import time_link_ends
from defilade.planner.memory.assessment import assess
from defilade.planner.memory.failed_links import FAILED_LINK_AVOID_SECONDS
from defilade.planner.memory.layout import (
    NEVER,
    RESTART_SECONDS,
    BotMemory,
    TeamMemory,
    wipe_bot,
    wipe_team,
)
from defilade.planner.memory.scene import Scene
from defilade.planner.memory.threats import list_threats
from defilade.planner.memory.tracking import track_enemies
from defilade.planner.request.tables import Request
from defilade.ut2004.items import MOST_ARMOR, MOST_SMALL_ARMOR
from defilade.ut2004.vectors import dot, minus, moved, position_of

_IDLE_SECONDS = 5.0
_SAME_RESTART_SECONDS = 1.0
_FLIGHT_SECONDS = 3.0


@subroutine
def update_memory(scene: Scene, bot: BotMemory, team: TeamMemory) -> None:
    request, own = scene.request, bot.summary
    elapsed = _advance_clocks(request, bot, team)
    scene.summary.change, scene.summary.bot = changes.KEPT, own.number
    copy_record(request.location, scene.location)
    is_hurt = _note_harm(scene, bot, team)
    _note_armor(scene, bot)
    _note_failures(scene, bot)
    _note_pickups(request, team)
    _follow_route(scene, bot, team, elapsed)
    time_link_ends(scene)
    _note_goal(scene, bot, elapsed)
    _place_teammates(scene)
    _place_zones(scene)
    enemies_changed = track_enemies(request, team)
    list_threats(scene, team)
    assess(scene, own, elapsed, is_hurt)

    own.needs_search |= is_hurt or enemies_changed or request.counts.zones > 0
    scene.summary.is_standing = elapsed > 0 and position_of(own) == position_of(request.bot)
    own.x, own.y, own.z = position_of(request.bot)
    own.waypoint = request.location.waypoint
    own.time = request.header.time
    own.vitality = request.bot.health + request.bot.armor
    scene.summary.seed = request.header.seed + own.trips


@subroutine
def _advance_clocks(request: Request, bot: BotMemory, team: TeamMemory) -> float:
    """Returns the seconds since the bot's last request."""
    now, is_remembered = request.header.time, request.header.is_remembered
    # Team-mates hear of one restart a batch or two apart.
    has_restarted = request.header.match_start > team.summary.match_start + _SAME_RESTART_SECONDS
    if not is_remembered or has_restarted or now < team.summary.time - RESTART_SECONDS:
        wipe_team(team, request.world.pickups, now, request.header.match_start)
    if not is_remembered or now < bot.summary.time - RESTART_SECONDS:
        wipe_bot(bot, now)
    team.summary.time = max(team.summary.time, now)
    return max(now - bot.summary.time, 0.0)


@subroutine
def _note_harm(scene: Scene, bot: BotMemory, team: TeamMemory) -> bool:
    """Returns whether the bot has been hurt since its last request, and has lived."""
    request, own = scene.request, bot.summary
    damage = own.vitality - request.bot.health - request.bot.armor
    if request.header.died:
        if own.waypoint >= 0:
            danger.note_harm(scene.world, team, own.waypoint, danger.DEATH_AS_DAMAGE)
        _drop_route(scene, bot, changes.RESPAWNED)
        own.frustration = 0.0
        fill(bot.stopped_at, NEVER)
    elif damage > 0:
        danger.note_harm(scene.world, team, request.location.waypoint, damage)
    scene.summary.has_danger = team.summary.danger_time > NEVER
    if scene.summary.has_danger:
        danger.present_danger(team, scene.danger)
    return damage > 0 and not request.header.died


@subroutine
def _note_armor(scene: Scene, bot: BotMemory) -> None:
    """Infers which shield was taken from the rise in armour, since only the total is sent."""
    own, armor = bot.summary, scene.request.bot.armor
    rise = armor - own.armor
    if rise > 0 and not MOST_SMALL_ARMOR < rise <= MOST_ARMOR - MOST_SMALL_ARMOR:
        own.small_armor = MOST_SMALL_ARMOR
    own.armor = armor
    own.small_armor = scene.summary.small_armor = min(own.small_armor, armor, MOST_SMALL_ARMOR)


@subroutine
def _note_failures(scene: Scene, bot: BotMemory) -> None:
    header = scene.request.header
    for link in scene.request.failures[: scene.request.counts.failures]:
        entry = bot.failed_links[_entry_for(bot, link)]
        entry.link = link
        entry.avoided_until = header.time + FAILED_LINK_AVOID_SECONDS
        _drop_route(scene, bot, changes.FAILED_LINK)
    count = 0
    for failed in bot.failed_links:
        if failed.avoided_until > header.time:
            scene.failed_links[count] = failed.link
            count += 1
    scene.summary.failed_link_count = count


@subroutine
def _entry_for(bot: BotMemory, link: int) -> int:
    """Returns the link's own entry among the failed ones, or else the oldest."""
    oldest = 0
    for index, failed in enumerate(bot.failed_links):
        if failed.link == link and failed.avoided_until > NEVER:
            return index
        if failed.avoided_until < bot.failed_links[oldest].avoided_until:
            oldest = index
    return oldest


@subroutine
def _note_pickups(request: Request, team: TeamMemory) -> None:
    for report in request.pickup_reports[: request.counts.pickups]:
        period = request.world.pickups[report.pickup].respawn_seconds
        respawns.note_pickup(
            team.respawns[report.pickup], period, report.state, request.header.time
        )


@subroutine
def _follow_route(scene: Scene, bot: BotMemory, team: TeamMemory, elapsed: float) -> None:
    """Cuts the last route down to its remainder, or drops it if the bot has left it."""
    request = scene.request
    network, route, now = request.world.network, bot.route, request.header.time
    position = position_of(request.bot)
    passed = progress.links_passed(network, route, position_of(bot.summary), position, elapsed)
    if not request.header.uses_shortcuts and _takes_a_shortcut(request, route):
        passed = -1
    progress.note_passes(request, bot, passed)
    if passed < 0:
        if route.summary.status != NO_PATH:
            _drop_route(scene, bot, changes.STRAYED)
        return
    for stop in route.stops[: progress.stops_made(route, passed)]:
        period = request.world.pickups[stop.pickup].respawn_seconds
        respawns.note_passing(team.respawns[stop.pickup], period, now)
        bot.stopped_at[stop.pickup] = now
    progress.trim(network, route, passed, position)
    # Where links overlap, the route knows better than the locator which one the bot is on.
    scene.location.link = route.links[0] if route.summary.links_begun else -1
    scene.location.origin = route.summary.first


@subroutine
def _takes_a_shortcut(request: Request, route: Path) -> bool:
    network = request.world.network
    for link in route.links[: route.summary.link_count]:
        if network.is_shortcut[link]:
            return True
    return bool(network.is_added[route.summary.first])


@subroutine
def _note_goal(scene: Scene, bot: BotMemory, elapsed: float) -> None:
    """Begins a new trip on a new goal, a new stated intent or a new life.

    A query for places has no goal, and does not begin a trip.
    """
    request, own = scene.request, bot.summary
    has_same_goal = request.header.goal_count == 0
    has_same_intent = has_same_goal or request.header.intent == own.stated_intent
    for goal in request.goals[: request.header.goal_count]:
        has_same_goal |= goal == own.goal
    is_new_trip = request.header.died or not (has_same_goal and has_same_intent)
    if is_new_trip:
        _drop_route(scene, bot, changes.NEW_INTENT if has_same_goal else changes.NEW_GOAL)
        own.stated_intent = request.header.intent
        bot.route.summary.is_direct = False
        own.least_seconds_left = np.inf
        own.trips += 1
    if is_new_trip or elapsed > _IDLE_SECONDS:
        own.trip_began_at, own.trip_deadline = request.header.time, np.inf
        own.has_escaped = False
        fill(bot.passes, 0)
    scene.summary.trip_seconds = max(request.header.time - own.trip_began_at, 0.0)


@inlined
def _drop_route(scene: Scene, bot: BotMemory, why: int) -> None:
    bot.route.summary.status = NO_PATH
    scene.summary.change = max(scene.summary.change, why)


@subroutine
def _place_teammates(scene: Scene) -> None:
    """Finds each team-mate's waypoint. A team-mate that is off the map is left out."""
    world, request, count = scene.world, scene.request, 0
    for mate in request.teammates[: request.counts.teammates]:
        _, waypoint, gap, _ = snap(world.network, world.locator, position_of(mate), mate.waypoint)
        if gap <= FARTHEST_SNAP:
            scene.teammates[count] = waypoint
            count += 1
    scene.summary.teammate_count = count


@subroutine
def _place_zones(scene: Scene) -> None:
    """Puts each projectile's zone at its first wall, or where it passes nearest to the bot."""
    request = scene.request
    scene.summary.zone_count = request.counts.zones
    for index in range(request.counts.zones):
        zone, ball = request.zones[index], scene.zones[index]
        start, velocity = position_of(zone), (zone.vx, zone.vy, zone.vz)
        to_bot = minus(position_of(request.bot), start)
        seconds_to_pass = dot(to_bot, velocity) / max(dot(velocity, velocity), 1e-9)
        flight = min(max(seconds_to_pass, 0.0), _FLIGHT_SECONDS)
        flight *= cast(scene.world.locator.walls, start, moved(start, velocity, flight), False)[0]
        ball.x, ball.y, ball.z = moved(start, velocity, flight)
        ball.radius = zone.radius
