"""The inputs of the curves that a bot does not send: its odds, its intent and its frustration."""

from planner.compiled import inlined, subroutine
from planner.costs.profile import INPUTS
from planner.game import RUN_SPEED
from planner.maps.sight import sees
from planner.memory.layout import BotMemory
from planner.records import Record
from planner.search.workspace import Workspace
from planner.vectors import distance, position_of

FIGHT, ARRIVE, ESCAPE = range(3)
INTENT_INPUT = INPUTS.index("intent")

_USUAL_VITALITY, _USUAL_STRENGTH = 100.0, 0.6  # GameBots tells nobody's health but the bot's own.
_ARMOR_WORTH = 0.75
_IN_THE_FIGHT_SECONDS, _OUT_OF_IT_SECONDS = 2.0, 6.0
_HOPELESS_ODDS = 0.25
_AT_THE_GOAL_SECONDS = 1.5
_PATIENCE_SECONDS, _CALMING_SECONDS = 8.0, 16.0
_FRUSTRATION_A_HIT = 0.25
_OUT_OF_REACH = 4.0  # Times the straight run.


@subroutine
def appraise(work: Workspace, frustration: float) -> None:
    body, inputs = work.question.body[0], work.inputs
    odds = _odds(work)
    intent = body.intent if body.intent >= 0 else _likely_intent(work, odds)
    values = (body.health, body.armor, body.ammo, body.strength, odds)
    switches = (body.flag_game + 0.0, body.has_flag + 0.0, intent + 0.0)
    for index, value in enumerate((*values, *switches, frustration)):
        inputs[index] = value


@subroutine
def _odds(work: Workspace) -> float:
    """The bot's side's share of the power, which is what one can take times what one deals out."""
    body, scene = work.question.body[0], work.scene
    seconds_to_bot = work.static.tables[work.footing[0].waypoint, 0]
    own = (body.health + _ARMOR_WORTH * body.armor) * body.strength
    help_at_hand = 0.0
    for teammate in scene.teammates[: scene.tally[0].teammates]:
        help_at_hand += _USUAL_VITALITY * _USUAL_STRENGTH * _involvement(seconds_to_bot[teammate])
    near, total, presence, prey = 0.0, 0.0, 0.0, 0.0
    for threat in scene.threats[: scene.tally[0].threats]:
        power = _USUAL_VITALITY * threat.strength
        threat.prey = threat.presence * (own > power and threat.enemy >= 0)
        prey += threat.prey
        if threat.enemy >= 0:
            near += threat.presence * power * _involvement(seconds_to_bot[threat.waypoint])
            total, presence = total + threat.presence * power, presence + threat.presence
    for threat in scene.threats[: scene.tally[0].threats]:
        threat.prey /= max(prey, 1.0)
    scene.tally[0].prey = min(prey, 1.0)
    # With nobody near, the bot is matched against one average enemy.
    average = total / presence if presence else _USUAL_VITALITY * _USUAL_STRENGTH
    odds: float = (own + help_at_hand) / (own + help_at_hand + max(near, average))
    return odds


@inlined
def _involvement(seconds: float) -> float:
    share = (_OUT_OF_IT_SECONDS - seconds) / (_OUT_OF_IT_SECONDS - _IN_THE_FIGHT_SECONDS)
    return min(max(share, 0.0), 1.0)


@subroutine
def _likely_intent(work: Workspace, odds: float) -> int:
    body, scene = work.question.body[0], work.scene
    if body.has_flag:
        return ESCAPE
    for goal in work.goals[: body.goals]:
        seconds_to_goal, presence = work.static.tables[goal, 0], 0.0
        for threat in scene.threats[: scene.tally[0].threats]:
            presence += threat.presence * (seconds_to_goal[threat.waypoint] < _AT_THE_GOAL_SECONDS)
        if presence > 0.5 and odds >= _HOPELESS_ODDS:
            return FIGHT
    return ESCAPE if odds < _HOPELESS_ODDS and scene.tally[0].threats else ARRIVE


@subroutine
def update_frustration(work: Workspace, bot: BotMemory, elapsed: float, is_hurt: bool) -> None:
    """It rises while the goal comes no nearer, and with each hit that the bot cannot answer."""
    summary, here = bot.summary[0], work.footing[0].waypoint
    # A query for places has no goals, and the bot is still bound for its last.
    remaining = work.terrain.travel[here, summary.goal] if summary.goal >= 0 else 0.0
    remaining = 1e9 if work.question.body[0].goals else min(remaining, 1e9)
    for goal in work.goals[: work.question.body[0].goals]:
        remaining = min(remaining, work.terrain.travel[here, goal])
    if remaining < summary.least_remaining or remaining == 0:
        summary.least_remaining = remaining
        summary.stalled = 0.0
    else:
        summary.stalled += elapsed
    # One long link, or a short detour, is not yet getting nowhere.
    is_stalled = summary.stalled > _IN_THE_FIGHT_SECONDS
    change = elapsed / _PATIENCE_SECONDS if is_stalled else -elapsed / _CALMING_SECONDS
    if is_hurt and not _can_reach_an_attacker(work, work.question.body[0]):
        change += _FRUSTRATION_A_HIT
    summary.frustration = min(max(summary.frustration + change, 0.0), 1.0)


@subroutine
def _can_reach_an_attacker(work: Workspace, body: Record) -> bool:
    """A bot that sees nobody cannot."""
    for threat in work.scene.threats[: work.scene.tally[0].threats]:
        straight = distance(position_of(body), position_of(threat)) / RUN_SPEED
        seconds = work.terrain.travel[work.footing[0].waypoint, threat.waypoint]
        is_in_view = sees(work.terrain.bits, work.footing[0].point, threat.point)
        if is_in_view and threat.presence > 0.5 and seconds < _OUT_OF_REACH * straight + 1:
            return True
    return False
