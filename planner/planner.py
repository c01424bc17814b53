"""The planner's Python face. `defilade.planner.pipeline` explains what happens behind it."""

import logging
import struct
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import nullcontext
from functools import cache, cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from defilade.base.compiled.quick_start import compile_in_background, compile_now
from defilade.base.compiled.snapshots import restoring
from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import check_amount, check_count
from defilade.planner import limits
from defilade.planner.calls import Call
from defilade.planner.maps.collision.runs import Runs
from defilade.planner.maps.path import NO_PATH
from defilade.planner.maps.places import Place, off_map
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.layout import BotMemory, TeamMemory
from defilade.planner.memory.roster import Remembered, Roster, Teammate
from defilade.planner.memory.threat_list import Threat, threat_list
from defilade.planner.memory.tracking import whereabouts
from defilade.planner.pipeline import Workspace, cost_every_waypoint, find_route, new_workspace
from defilade.planner.places.interception import Interception, earliest_meeting
from defilade.planner.places.queries import ESCAPE, PRESETS, PlaceQuery, Places
from defilade.planner.places.ranking import check_query, rank_places
from defilade.planner.places.route_checks import trials_for
from defilade.planner.places.staying import Staying
from defilade.planner.places.survey import Survey
from defilade.planner.places.ways import Way, Ways
from defilade.planner.pricing.static_costs import static_costs
from defilade.planner.pricing.weights import PreparedProfile, ProfileTables
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.request.admission import ADMITTED, OUT_OF_RANGE
from defilade.planner.request.checks import refusal
from defilade.planner.request.exact_goals import Endings, ExactGoals
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.request.writer import RequestWriter, enemy_key
from defilade.planner.route import Route, Status
from defilade.planner.route_building.builder import RouteBuilder
from defilade.planner.route_building.explanation import Explainer
from defilade.planner.state import BotState
from defilade.planner.terms.terms import Term, TermSet
from defilade.ut2004.items import weapon_of

_Kernel = Callable[[Workspace, ProfileTables, BotMemory, TeamMemory], int]

_log = logging.getLogger("defilade")
_MALFORMED = (TypeError, AttributeError, ValueError, OverflowError, struct.error)
_QUICKEST = Profile(name="shortest")
_AS_PLAYERS_GO = Profile({"traffic": 1.0})


class Planner:
    """Plans on one map for any number of bots, and remembers those that give their name."""

    def __init__(
        self,
        world: TacticalMap,
        profile: ProfileSource = "balanced",
        terms: Sequence[Term] = (),
        *,
        shortcuts: bool = True,
    ) -> None:
        self.world = world
        self._shortcuts = shortcuts
        self._exact_goals = cache(partial(ExactGoals, world))
        self._terms = TermSet(terms)
        self._static = static_costs(world, self._terms.static)
        work = self._work = new_workspace(world.tables, self._static.tables, self._terms)
        self._writer = RequestWriter(world, work.request)
        self._builder = RouteBuilder(world, work.scene, work.search.best, work.looks)
        self._roster = Roster(len(world.graph.waypoints), len(world.tables.pickups))
        self._prepared: WeakKeyDictionary[Profile, PreparedProfile] = WeakKeyDictionary()
        self._warned_of: set[str] = set()
        self._has_users_factors = False
        self._lock = threading.RLock()  # A user's function may call the planner.
        self._profile = load_profile(profile)
        self._default = self._prepare(self._profile)

    @property
    def profile(self) -> Profile:
        return self._profile

    def plan(
        self,
        state: BotState,
        goals: Sequence[Place],
        *,
        bot: str | None = None,
        match: str | None = None,
        profile: ProfileSource | None = None,
        restrictions: Restrictions | None = None,
        seed: int = 0,
        explain: bool = False,
        exact: bool = True,
        shortcuts: bool | None = None,
    ) -> Route:
        """Returns the best route to any of `goals`. If none can be reached, its status says so.

        With `bot`, the planner remembers that bot, and keeps to its last route unless another is
        clearly better. Bots and teams under different `match` keys share nothing. With
        `exact=False`, a route to a position ends at the nearest waypoint.
        """
        if isinstance(goals, str) or not hasattr(goals, "__len__") or not len(goals):
            raise DefiladeError("no_goals", "`goals` must be a list of one or more places.")
        call = Call(state, goals, bot, match, restrictions, seed, bool(exact))
        call.shortcuts = bool(self._shortcuts if shortcuts is None else shortcuts)
        with self._lock:
            return self._answer_plan(call, profile, explain)

    def find_places(
        self,
        state: BotState,
        query: str | PlaceQuery,
        *,
        target: Place | None = None,
        among: Sequence[Place] | None = None,
        count: int = 3,
        bot: str | None = None,
        match: str | None = None,
        profile: ProfileSource | None = None,
        restrictions: Restrictions | None = None,
        shortcuts: bool | None = None,
    ) -> Places:
        """Returns the best waypoints for a `PlaceQuery`, or for a preset such as `cover`.

        With `bot`, its team-mates take the bot to be heading for the first of them.
        """
        call = Call(state, (), bot, match, restrictions, query=query, target=target, among=among)
        call.count = count
        call.shortcuts = bool(self._shortcuts if shortcuts is None else shortcuts)
        with self._lock:  # Team-mates that ask at once must not be given the same place.
            return self._answer_query(call, profile)

    def predict(
        self, enemy: Place, goals: Sequence[Place], *, shortcuts: bool | None = None
    ) -> Route:
        """Returns an enemy's likely route: the quickest, leaning to players' ways if known."""
        return self.plan(BotState(enemy), goals, profile=self._enemy_profile, shortcuts=shortcuts)

    def intercept(
        self,
        state: BotState,
        enemy: Place,
        goals: Sequence[Place],
        *,
        margin: float = 0.0,
        restrictions: Restrictions | None = None,
        shortcuts: bool | None = None,
    ) -> Interception | None:
        """Returns the first waypoint on the enemy's way that the bot reaches `margin` s sooner."""
        check_amount("margin", margin)
        if not isinstance(state, BotState):
            raise wrong_type("`state`", "a BotState", state)
        call = Call(BotState(state.position, zones=state.zones), restrictions=restrictions)
        call.shortcuts = bool(self._shortcuts if shortcuts is None else shortcuts)
        with self._lock:
            survey = self._survey(call, _QUICKEST)
        route = self.plan(
            BotState(enemy), goals, profile=self._enemy_profile, exact=False, shortcuts=shortcuts
        )
        return earliest_meeting(survey, route, margin)

    def belief(self, bot: str, enemy: str, *, match: str | None = None) -> list[str]:
        """Returns the waypoints where the enemy may be, as of the last request of `bot`'s team."""
        _check_hashable(bot, enemy, match)
        with self._lock:
            team = self._roster.team_of((match, bot))
            waypoints = whereabouts(team, enemy_key(enemy)) if team else []
        return [self.world.waypoint_ids[index] for index in waypoints]

    def forget(self, bot: str, *, match: str | None = None) -> None:
        _check_hashable(bot, match)
        with self._lock:
            self._roster.forget((match, bot))

    def check(self, profiles: Iterable[ProfileSource]) -> None:
        """Refuses now a profile with a term that this planner lacks, and prepares the others."""
        with self._lock:
            for profile in profiles:
                self._prepare(load_profile(profile))

    def warm_up(self, *, wait: bool = True) -> None:
        """Compiles the planner, if this machine has not yet. Until then it runs as plain Python."""
        if wait:
            self._rehearse()
            compile_now()
        else:
            compile_in_background(self._rehearse)

    def _rehearse(self) -> None:
        """Calls every kernel once."""
        position = self.world.position_of(self.world.waypoint_ids[0])
        self.plan(BotState(position), [position], profile=_QUICKEST, explain=True)
        if self.world.geometry:
            runs = Runs(self.world)
            runs.can_run(position, runs.standing_under(position))
        self.find_places(BotState(position), "exit", among=[position], profile=_QUICKEST)
        self.world.can_see(position, position)
        self.world.is_clear(position, position)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.world, self._work.search, self._terms)

    @cached_property
    def _staying(self) -> Staying:
        return Staying(self.world)

    @property
    def _enemy_profile(self) -> Profile:
        return _AS_PLAYERS_GO if "rarity" in self.world.link_scores else _QUICKEST

    def _answer_plan(self, call: Call, profile: ProfileSource | None, explain: bool) -> Route:
        endings = self._endings(call) if call.exact else None
        self._run(find_route.run, call, profile, endings)
        route = self._builder.exact_route(endings) if endings else self._builder.route()
        if explain and route.found:
            route = replace(route, explanation=self._explainer.explain(route))
        if route.status is Status.PARTIAL or (endings and endings.falls_short and route.found):
            return self._builder.with_shortfall(route, call.goals)
        return route

    def _answer_query(self, call: Call, profile: ProfileSource | None) -> Places:
        query, among, count = call.query, call.among, call.count
        if isinstance(query, str):
            if query not in PRESETS:
                raise unknown("query", query, PRESETS)
            query = ESCAPE if query == "exit" and among is None else PRESETS[query]
        if not isinstance(query, PlaceQuery):
            raise wrong_type("`query`", "a name or a PlaceQuery", query)
        if not isinstance(count, int) or count < 1:
            raise DefiladeError("bad_value", f"`count` must be a whole number from 1, not {count}.")
        check_query(query, has_target=call.target is not None)
        candidates = np.full(len(self.world.waypoint_ids), among is None)
        if isinstance(among, str):
            raise wrong_type("`among`", "a list", among)
        if among is not None:
            check_count(len(among), limits.WAYPOINTS, "places")
            candidates[[self.world.locate(place)[1] for place in among]] = True
        places = rank_places(self._survey(call, profile), query, candidates, count)
        if call.bot is not None and places.spots:
            best = places.spots[0]
            waypoint = self.world.locate(best.waypoint)[1]
            self._roster.give_place((call.match, call.bot), waypoint, best.seconds)
        return places

    def _endings(self, call: Call) -> Endings | None:
        for goal in call.goals:
            if not isinstance(goal, str):
                break
        else:
            return None
        exact_goals = self._exact_goals(uses_shortcuts=call.shortcuts)
        try:
            return exact_goals.endings(call.state.position, call.goals, call.restrictions)
        except (TypeError, AttributeError) as error:
            raise refusal(call.state, call.goals, error) from error

    def _run(
        self,
        kernel: _Kernel,
        call: Call,
        profile: ProfileSource | None,
        endings: Endings | None = None,
    ) -> None:
        """Writes the request, and runs the kernel on it with the bot's memory."""
        prepared = self._default if profile is None else self._prepare(load_profile(profile))
        if prepared.functions or self._has_users_factors or self._terms.per_request:
            threats = partial(self._threats, call, prepared)
            self._run_users_code(call.state, prepared, cache(threats))
        remembered = self._write(call, prepared, endings)
        verdict = kernel(self._work, prepared.tables, remembered.bot, remembered.team.memory)
        if verdict != ADMITTED:
            raise self._refusal(verdict, call.state, endings.goals if endings else call.goals)
        if call.bot is not None:
            self._roster.keep((call.match, call.bot), remembered, call.state.time)

    def _write(self, call: Call, profile: PreparedProfile, endings: Endings | None) -> Remembered:
        try:
            self._writer.write(call, endings)
            return self._roster.find(call, profile.shares_with_team)
        except _MALFORMED as error:
            raise refusal(call.state, call.goals, error) from error

    def _refusal(self, verdict: int, state: BotState, goals: Sequence[Place]) -> DefiladeError:
        if verdict == OUT_OF_RANGE:
            return refusal(state, goals, None)
        return off_map(self.world.position_of((state.position, *goals)[verdict]), self.world.name)

    def _threats(self, call: Call, profile: PreparedProfile) -> list[Threat]:
        """Returns the threats as this request will leave them, and remembers nothing."""
        bot, team = self._write(Call(call.state, (), call.bot, call.match), profile, None)
        with restoring(bot, team.memory):
            verdict = cost_every_waypoint.run(self._work, profile.tables, bot, team.memory)
        if verdict != ADMITTED:
            raise self._refusal(verdict, call.state, ())
        return threat_list(self._work.scene)

    def _run_users_code(
        self, state: BotState, profile: PreparedProfile, threats: Callable[[], list[Threat]]
    ) -> None:
        # All of it runs before anything is written, since it may itself call the planner.
        prices = self._work.prices
        factors = np.ones_like(prices.users_factors)
        for index, name, function in profile.functions:
            check_amount(name, factor := function(state), limits.WEIGHT)
            factors[index] *= factor
        measured = {
            row: term(self.world, state, *([threats()] if term.needs_threats else []))
            for row, term in enumerate(self._terms.per_request)
            if term.name in profile.weighed
        }
        for row, seconds in measured.items():
            prices.users_seconds[row] = seconds
        prices.users_factors[:] = factors
        self._has_users_factors = bool(profile.functions)

    def _survey(self, call: Call, profile: ProfileSource | None) -> Survey:
        world, work, state = self.world, self._work, call.state
        aimed_at = None if call.target is None else world.position_of(call.target)
        profile = None if profile is None else load_profile(profile)  # A file is read only once.
        self._run(cost_every_waypoint.run, call, profile)
        location, summary = work.request.location, work.scene.summary
        threats = np.array(work.scene.threats[: summary.threat_count])
        cost, via = work.search.nodes.cost.copy(), work.search.nodes.via.copy()
        seconds = world.travel_table[location.waypoint]
        position, plan_to = world.position_of(state.position), partial(self._trial, call, profile)
        is_reached, trials = np.isfinite(cost), trials_for(state)
        ways = Ways(world, threats, position, location.point, via, is_reached, plan_to, trials)
        if world.harm.most:
            cost[(ways.harm > 0) & (ways.harm >= state.health)] = np.inf
        teammates = [Teammate(at, at) for at in map(world.position_of, state.teammates)]
        if call.bot is not None:
            teammates += self._roster.teammates_of((call.match, call.bot), world.network.position)
        is_open = world.harm.by_link < max(state.health, 1)
        is_open &= ~world.network.is_shortcut | call.shortcuts
        if call.restrictions:
            is_open &= ~work.request.is_impassable
        zones = work.scene.zones[: summary.zone_count]
        can_stay = self._staying.can_stay(location.waypoint, zones, is_open)
        if call.restrictions or (world.tables.has_shortcuts and not call.shortcuts):
            alone = replace(call, state=BotState(state.position), bot=None)
            self._run(cost_every_waypoint.run, alone, _QUICKEST)
            seconds = work.search.nodes.cost.copy()
        reach = weapon_of(state.weapon).reach
        return Survey(world, threats, seconds, cost, aimed_at, ways, teammates, can_stay, reach)

    def _trial(self, query: Call, profile: ProfileSource | None, waypoint: int) -> Way | None:
        """Returns the way that `plan` would now give to the waypoint, and remembers nothing."""
        call = replace(query, goals=[self.world.waypoint_ids[waypoint]])
        path = self._work.search.best
        with nullcontext() if call.bot is None else self._roster.on_trial((call.match, call.bot)):
            self._run(find_route.run, call, profile)
        links = path.links[path.summary.links_begun : path.summary.link_count]
        return None if path.summary.status == NO_PATH else Way(path.summary.first, links.copy())

    def _prepare(self, profile: Profile) -> PreparedProfile:
        if (prepared := self._prepared.get(profile)) is None:
            prepared = self._prepared[profile] = PreparedProfile(profile, self._terms)
            for term in prepared.weighed:
                self._static.prepare(term)
            for term in sorted(prepared.weighed & self._static.unmeasured - self._warned_of):
                self._warned_of.add(term)
                _log.warning("%s lacks the score for `%s`, which costs 0.", self.world.name, term)
        return prepared


def _check_hashable(*names: object) -> None:
    for name in names:
        if not isinstance(name, Hashable):
            raise wrong_type("the name of a bot, an enemy or a match", "text", name)
