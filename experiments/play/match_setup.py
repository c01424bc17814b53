"""Sets up the bots of one match. Each side has its own kind of bot, and its own profile."""

import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError
from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.commands import AddBot
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes, Trip
from defilade.experiments.play.assault import DEFENDERS_SKILL, Assault, Attacker, draw_assault
from defilade.experiments.play.extraction import Guard, Runner, Scenario, draw_scenario
from defilade.experiments.schedule.match_spec import MatchSpec, Rules
from defilade.experiments.schedule.results import Side
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.planner import MapPlanner
from defilade.planner.profiles.profile import Profile
from defilade.planner.state import BotState
from defilade.planner.watcher import Watcher


class MatchBot(NamedTuple):
    pilot: Pilot
    side: int | None
    """A or B, or None for a guard."""


class StockEntry(NamedTuple):
    """A stock bot that a match needs."""

    order: AddBot
    side: int | None
    """None for a defender in an assault."""


class RefusedError(Exception):
    """The planner refused a side's request. A bot would catch a `DefiladeError` and play on."""


class _TimedRoutes(LocalRoutes):
    def __init__(self, planner: MapPlanner, profile: Profile, side: Side) -> None:
        super().__init__(planner, profile)
        self._side = side

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        began = time.perf_counter()
        try:
            super().ask(level, bot, state, trip)
        except DefiladeError as error:
            if error.code == "off_map":  # A bot that is falling out of the level.
                raise
            # The bot would go on by plain routes, and the profile would be scored for them.
            raise RefusedError(error.message) from error
        self._side.planner_seconds += time.perf_counter() - began
        self._side.requests += 1


def scenario_of(world: TacticalMap, rules: Rules, seed: int) -> Scenario | Assault | None:
    """Returns the places and weapons of a one-sided match, or None for any other."""
    if rules.mode is Mode.ASSAULT:
        return draw_assault(world, seed, rules.players_a_side)
    return draw_scenario(world, seed) if rules.mode is Mode.EXTRACTION else None


def set_up_bots(
    spec: MatchSpec,
    sides: Sequence[Side],
    scenario: Scenario | Assault | None,
    password: str | None,
    watcher: Watcher | None,
) -> list[MatchBot]:
    """Returns the GameBots bots in joining order. A bot's seed goes by its side, not its team."""
    rules = spec.rules
    planner = MapPlanner(spec.match_map.world, Profile(), rules.all_terms, watcher=watcher)
    routes = [
        _TimedRoutes(planner, contender.profile, side)
        for contender, side in zip(spec.contenders, sides, strict=True)
    ]
    shared: dict[int | None, dict[Any, Any]] = defaultdict(dict)

    def enter(bot: Bot, side: int | None, number: int, entry: JoinOptions) -> MatchBot:
        name = f"{'Guard' if side is None else 'AB'[side]}-{number + 1}"
        seed = spec.seed * 16 + 4 * number + (2 if side is None else side)
        skill = rules.skill if side is None else rules.skill_of(spec.contenders[side])
        entry = entry._replace(name=name, skill=skill, seed=seed, password=password)
        entry = entry._replace(number=number, shared=shared[side])
        pilot = Pilot(bot, entry, LocalRoutes(planner) if side is None else routes[side])
        if isinstance(bot, Guard):
            bot.pilot = pilot
        return MatchBot(pilot, side)

    if isinstance(scenario, Assault):
        kind, size = spec.contenders[spec.leg].bot, len(scenario.attackers)
        attackers = [Attacker() for _ in range(size)] if kind.is_reference else kind.team(size)
        for attacker in attackers:
            vars(attacker)["post"] = scenario.post
        return [
            enter(attacker, spec.leg, n, JoinOptions("", 0, start=scenario.attackers[n].position))
            for n, attacker in enumerate(attackers)
        ]
    if scenario:
        kind = spec.contenders[spec.leg].bot
        runner = Runner() if kind.is_reference else kind.make()
        vars(runner)["exits"] = list(scenario.exits)
        guards = [Guard(post) for post in scenario.posts]
        return [
            *(
                enter(g, None, n, JoinOptions("", 1, start=g.post.position))
                for n, g in enumerate(guards)
            ),
            enter(runner, spec.leg, 0, JoinOptions("", 0, start=scenario.start)),
        ]
    size = rules.players_a_side
    bots = [[] if side.bot.is_stock else side.bot.team(size) for side in spec.contenders]
    return [
        enter(bots[team ^ spec.leg][number], team ^ spec.leg, number, JoinOptions("", team))
        for number in range(size)
        for team in (0, 1)
        if bots[team ^ spec.leg]
    ]


def stock_entries(spec: MatchSpec) -> list[StockEntry]:
    """Returns the match's stock bots, in joining order."""
    rules, entries = spec.rules, []
    if rules.mode is Mode.ASSAULT:
        skill, count = rules.opponent_skill or DEFENDERS_SKILL, rules.players_a_side
        return [StockEntry(AddBot(f"Defender-{n + 1}", skill, 1), None) for n in range(count)]
    for number, team in product(range(spec.rules.players_a_side), (0, 1)):
        side = team ^ spec.leg
        if (contender := spec.contenders[side]).bot.is_stock:
            order = AddBot(f"{'AB'[side]}-{number + 1}", spec.rules.skill_of(contender), team)
            entries.append(StockEntry(order, side))
    return entries
