"""Takes in a request: places the bot, updates what is remembered, and evaluates the weights."""

import numpy as np

from planner.compiled import fill, subroutine
from planner.costs.weighting import Strategy, evaluate_weights
from planner.maps.locator import FARTHEST_SNAP, link_at, snap
from planner.maps.rays import cast
from planner.memory import danger, progress, respawns
from planner.memory.layout import NEVER, BotMemory, TeamMemory, wipe_bot, wipe_team
from planner.search.appraisal import appraise, update_frustration
from planner.search.path import NO_PATH
from planner.search.threats import list_threats, track_enemies
from planner.search.workspace import Workspace
from planner.vectors import dot, minus, moved, position_of

ALL_ON_MAP = -1
_RESTART_SECONDS = 5.0  # A clock that goes back further than this belongs to a new match.
_IDLE_SECONDS = 5.0
_AVOID_SECONDS = 45.0
_FLIGHT_SECONDS = 3.0


@subroutine
def observe(work: Workspace, strategy: Strategy, bot: BotMemory, team: TeamMemory) -> int:
    """`ALL_ON_MAP`, or which place is not: 0 for the bot's and 1 for its first goal."""
    off_map = _place_bot_and_goals(work)
    if off_map != ALL_ON_MAP:
        return off_map
    body, own, shared = work.question.body[0], bot.summary[0], team.summary[0]
    if not body.is_remembered or body.time < shared.time - _RESTART_SECONDS:
        wipe_team(team, body.time)
    if not body.is_remembered or body.time < own.time - _RESTART_SECONDS:
        wipe_bot(bot, body.time)
    elapsed, shared.time = max(body.time - own.time, 0.0), max(shared.time, body.time)

    is_hurt = _note_harm(work, bot, team)
    _note_failures(work, bot)
    for report in work.question.pickup_reports[: body.pickup_reports]:
        period = work.pickups[report.pickup].period
        respawns.note_pickup(team.respawns[report.pickup], period, report.news, body.time)
    _follow_route(work, bot, team, elapsed)
    _place_teammates_and_zones(work)
    track_enemies(work, team)
    list_threats(work, strategy, team)
    update_frustration(work, bot, elapsed, is_hurt)
    own.has_news |= work.footing[0].has_news
    appraise(work, own.frustration)
    evaluate_weights(strategy, work.inputs, work.question.factors, work.weights)

    own.x, own.y, own.z = position_of(body)
    own.time, own.waypoint, own.vitality = (
        body.time,
        work.footing[0].waypoint,
        body.health + body.armor,
    )
    work.footing[0].seed = body.seed + own.trips
    return ALL_ON_MAP


@subroutine
def _place_bot_and_goals(work: Workspace) -> int:
    network, locator = work.terrain.network, work.terrain.locator
    body, footing = work.question.body[0], work.footing[0]
    footing.point, footing.waypoint, gap = snap(network, locator, position_of(body), body.waypoint)
    if gap > FARTHEST_SNAP:
        return 0
    footing.link = link_at(network, locator, footing.point, position_of(body))
    footing.origin = network.end[footing.link] if footing.link >= 0 else footing.waypoint
    footing.has_news = body.zones > 0
    for index in range(body.goals):
        goal = work.question.goals[index]
        _, work.goals[index], gap = snap(network, locator, position_of(goal), goal.waypoint)
        if gap > FARTHEST_SNAP:
            return 1 + index
    return ALL_ON_MAP


@subroutine
def _note_harm(work: Workspace, bot: BotMemory, team: TeamMemory) -> bool:
    body, own, tally = work.question.body[0], bot.summary[0], work.scene.tally[0]
    damage = own.vitality - body.health - body.armor
    if body.died:
        if own.waypoint >= 0:
            danger.note_harm(work.terrain, team, own.waypoint, danger.DEATH_AS_DAMAGE)
        bot.route.head[0].status, own.frustration, damage = NO_PATH, 0.0, 0.0
        fill(bot.stopped_at, NEVER)
    elif damage > 0:
        danger.note_harm(work.terrain, team, work.footing[0].waypoint, damage)
        work.footing[0].has_news = True
    tally.has_danger = team.summary[0].danger_time > NEVER
    if tally.has_danger:
        danger.present_danger(team, work.scene.danger)
    return bool(damage > 0)


@subroutine
def _note_failures(work: Workspace, bot: BotMemory) -> None:
    body, failed_links = work.question.body[0], bot.failed_links
    for failure in work.question.failures[: body.failures]:
        oldest = 0
        for index in range(len(failed_links)):
            if failed_links[index].link == failure.link and failed_links[index].until > NEVER:
                oldest = index
                break
            if failed_links[index].until < failed_links[oldest].until:
                oldest = index
        failed_links[oldest].link = failure.link
        failed_links[oldest].until = body.time + _AVOID_SECONDS
        bot.route.head[0].status = NO_PATH
    work.footing[0].has_obstacles = body.has_barriers
    for failed in failed_links:
        work.footing[0].has_obstacles |= failed.until > body.time


@subroutine
def _follow_route(work: Workspace, bot: BotMemory, team: TeamMemory, elapsed: float) -> None:
    """Cut the last route down to its remainder, or drop it if the bot has left it or its goal."""
    network, route, own = work.terrain.network, bot.route, bot.summary[0]
    body, footing, head = work.question.body[0], work.footing[0], route.head[0]
    passed = progress.links_passed(network, route, position_of(own), position_of(body), elapsed)
    if passed >= 0:
        for stop in route.stops[: progress.stops_made(route, passed)]:
            period = work.pickups[stop.pickup].period
            respawns.note_passing(team.respawns[stop.pickup], period, body.time)
            bot.stopped_at[stop.pickup] = body.time
        progress.trim(network, route, passed, position_of(body))
        # Where links overlap, the route knows better than the locator which one the bot is on.
        footing.link, footing.origin = route.links[0] if head.has_lead else -1, head.first
    else:
        head.status = NO_PATH
    has_same_goal = body.goals == 0
    for goal in work.goals[: body.goals]:
        has_same_goal |= goal == own.goal
    if not has_same_goal or body.died:
        head.status, own.least_remaining, own.trips = NO_PATH, np.inf, own.trips + 1
    if not has_same_goal or body.died or elapsed > _IDLE_SECONDS:
        own.due_at = np.inf


@subroutine
def _place_teammates_and_zones(work: Workspace) -> None:
    network, locator = work.terrain.network, work.terrain.locator
    body, scene, tally = work.question.body[0], work.scene, work.scene.tally[0]
    tally.teammates, tally.zones = 0, body.zones
    for teammate in work.question.teammates[: body.teammates]:
        _, waypoint, gap = snap(network, locator, position_of(teammate), teammate.waypoint)
        scene.teammates[tally.teammates] = waypoint
        tally.teammates += gap <= FARTHEST_SNAP
    for index in range(body.zones):
        zone, ball = work.question.zones[index], scene.zones[index]
        # A projectile bursts on the first wall, or is worst where it passes nearest to the bot.
        start, velocity = position_of(zone), (zone.vx, zone.vy, zone.vz)
        passing = dot(minus(position_of(body), start), velocity) / max(
            dot(velocity, velocity), 1e-9
        )
        flight = min(max(passing, 0.0), _FLIGHT_SECONDS)
        flight *= cast(locator.walls, start, moved(start, velocity, flight), False)[0]
        ball.x, ball.y, ball.z = moved(start, velocity, flight)
        ball.radius = zone.radius
