"""Estimates the inputs of weights that a bot does not send: odds, intent and frustration."""

import numpy as np

from defilade.base.compiled import inlined, subroutine
from defilade.planner.maps.sight.sight import sees
from defilade.planner.memory.layout import BotSummary
from defilade.planner.memory.scene import Scene
from defilade.planner.request.tables import Request
from defilade.planner.state import ARRIVE, ESCAPE, FIGHT
from defilade.ut2004.game import RUN_SPEED
from defilade.ut2004.vectors import distance, position_of

_USUAL_VITALITY = 100.0  # GameBots tells nobody's health but the bot's own.
_USUAL_POWER = _USUAL_VITALITY * 0.6
_ARMOR_WORTH = 0.75
_IN_THE_FIGHT_SECONDS, _OUT_OF_IT_SECONDS = 2.0, 6.0
_HOPELESS_ODDS = 0.25
_AT_THE_GOAL_SECONDS = 1.5
_STALLED_SECONDS = 2.0  # Seconds without progress before frustration starts to rise.
_PATIENCE_SECONDS, _CALMING_SECONDS = 8.0, 16.0
_FRUSTRATION_A_HIT = 0.25
_OUT_OF_REACH = 4.0  # An enemy is out of reach if the route takes this many times the line.
_UNREACHABLE_SECONDS = 1e9


@subroutine
def assess(scene: Scene, own: BotSummary, elapsed: float, is_hurt: bool) -> None:
    request, summary = scene.request, scene.summary
    power = (request.bot.health + _ARMOR_WORTH * request.bot.armor) * request.armament.strength
    _mark_prey(scene, power)
    summary.odds = _odds(scene, power)
    summary.intent = request.header.intent if request.header.intent >= 0 else _likely_intent(scene)
    _update_frustration(scene, own, elapsed, is_hurt)
    summary.frustration = own.frustration


@subroutine
def _mark_prey(scene: Scene, power: float) -> None:
    """Sets `prey` on each weaker enemy, scaled so that the sum is at most 1."""
    threats, total = scene.threats[: scene.summary.threat_count], 0.0
    for threat in threats:
        is_weaker = power > _USUAL_VITALITY * threat.strength
        threat.prey = threat.presence if is_weaker and not threat.is_duplicate else 0.0
        total += threat.prey
    for threat in threats:
        threat.prey /= max(total, 1.0)
    scene.summary.prey = min(total, 1.0)


@subroutine
def _odds(scene: Scene, power: float) -> float:
    """Returns the bot's side's share of the power, which is vitality times weapon strength."""
    seconds_to_bot = scene.world.seconds_to[scene.request.location.waypoint]
    help_at_hand = 0.0
    for teammate in scene.teammates[: scene.summary.teammate_count]:
        help_at_hand += _USUAL_POWER * _involvement(seconds_to_bot[teammate])
    near_power = total_power = presence = 0.0
    for threat in scene.threats[: scene.summary.threat_count]:
        if not threat.is_duplicate:
            expected = threat.presence * (_USUAL_VITALITY * threat.strength)
            near_power += expected * _involvement(seconds_to_bot[threat.waypoint])
            total_power += expected
            presence += threat.presence
    # With nobody near, the bot is matched against one average enemy.
    average = total_power / presence if presence else _USUAL_POWER
    return (power + help_at_hand) / (power + help_at_hand + max(near_power, average))


@inlined
def _involvement(seconds_away: float) -> float:
    """Returns 1 for a player near enough to be in the fight, and 0 for one far off."""
    span = _OUT_OF_IT_SECONDS - _IN_THE_FIGHT_SECONDS
    return min(max((_OUT_OF_IT_SECONDS - np.float64(seconds_away)) / span, 0.0), 1.0)


@subroutine
def _likely_intent(scene: Scene) -> int:
    request, threats = scene.request, scene.threats[: scene.summary.threat_count]
    if scene.summary.odds < _HOPELESS_ODDS and len(threats) > 0:
        return ESCAPE
    for goal in request.goals[: request.header.goal_count]:
        presence = 0.0
        for threat in threats:
            is_near = scene.world.seconds_to[goal, threat.waypoint] < _AT_THE_GOAL_SECONDS
            if is_near and not threat.is_duplicate:
                presence += threat.presence
        if presence > 0.5:
            return FIGHT
    return ARRIVE


@subroutine
def _update_frustration(scene: Scene, own: BotSummary, elapsed: float, is_hurt: bool) -> None:
    """Raises frustration while the goal comes no nearer, and for each hit from out of reach."""
    seconds_left = _seconds_left(scene.request, own.goal)
    is_waiting = scene.request.header.in_squad and scene.request.squad.is_waiting
    if seconds_left < own.least_seconds_left or seconds_left == 0 or is_waiting:
        own.least_seconds_left = seconds_left
        own.stalled_seconds = 0.0
    else:
        own.stalled_seconds += elapsed
    is_stalled = own.stalled_seconds > _STALLED_SECONDS
    change = elapsed / _PATIENCE_SECONDS if is_stalled else -elapsed / _CALMING_SECONDS
    if is_hurt and not _can_reach_an_attacker(scene):
        change += _FRUSTRATION_A_HIT
    own.frustration = min(max(own.frustration + change, 0.0), 1.0)


@subroutine
def _seconds_left(request: Request, last_goal: int) -> float:
    """Returns the least time to a goal. In a query for places, the bot's last goal counts."""
    seconds, least = request.world.seconds_from[request.location.waypoint], _UNREACHABLE_SECONDS
    if request.header.goal_count == 0:
        return min(least, np.float64(seconds[last_goal])) if last_goal >= 0 else 0.0
    for goal in request.goals[: request.header.goal_count]:
        least = min(least, np.float64(seconds[goal]))
    return least


@subroutine
def _can_reach_an_attacker(scene: Scene) -> bool:
    """Returns whether an enemy is in view, and the way to it is not far longer than the line."""
    world, location = scene.world, scene.request.location
    for threat in scene.threats[: scene.summary.threat_count]:
        straight = distance(position_of(scene.request.bot), position_of(threat)) / RUN_SPEED
        seconds = world.seconds_from[location.waypoint, threat.waypoint]
        is_in_view = sees(world.sight_bits, location.point, threat.point)
        if is_in_view and threat.presence > 0.5 and seconds < _OUT_OF_REACH * straight + 1:
            return True
    return False
