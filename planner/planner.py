"""The planner's Python face. `planner.pipeline` explains what happens behind it."""

import logging
import struct
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import nullcontext
from functools import cache, cached_property, partial
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from planner import limits
from planner.compiled.quick_start import compile_in_background, compile_now
from planner.compiled.snapshots import restoring
from planner.costs.profile import Profile
from planner.costs.profile_file import ProfileSource, load_profile
from planner.costs.terms import Term, TermSet
from planner.errors import DefiladeError, unknown, wrong_type
from planner.limits import check_amount
from planner.maps.places import Place, off_map
from planner.maps.tactical_map import TacticalMap
from planner.memory.layout import BotMemory, TeamMemory
from planner.memory.roster import Roster, Teammate
from planner.memory.threat_list import Threat, threat_list
from planner.memory.tracking import whereabouts
from planner.pipeline import Workspace, cost_every_waypoint, find_route, new_workspace
from planner.positions.interception import Interception, earliest_meeting
from planner.positions.queries import ESCAPE, PRESETS, PlaceQuery, Places
from planner.positions.ranking import check_query, rank_places
from planner.positions.route_checks import trials_for
from planner.positions.survey import Survey
from planner.positions.ways import Way, Ways
from planner.pricing.static_costs import static_costs
from planner.pricing.weights import PreparedProfile, ProfileTables
from planner.request.admission import ADMITTED, OUT_OF_RANGE
from planner.request.checks import refusal
from planner.request.exact_goals import Endings, ExactGoals
from planner.request.writer import RequestWriter, enemy_key
from planner.restrictions import Restrictions
from planner.route import Route
from planner.route_building.builder import RouteBuilder
from planner.route_building.explanation import Explainer
from planner.state import BotState

_Kernel = Callable[[Workspace, ProfileTables, BotMemory, TeamMemory], int]

_log = logging.getLogger("defilade")
_MALFORMED = (TypeError, AttributeError, ValueError, OverflowError, struct.error)
_QUICKEST = Profile(name="shortest")
_AS_PLAYERS_GO = Profile({"traffic": 1.0})


class Planner:
    """Plans on one map for any number of bots, and remembers those that give their name."""

    def __init__(
        self, world: TacticalMap, profile: ProfileSource = "balanced", terms: Sequence[Term] = ()
    ) -> None:
        self.world = world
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
        exact: bool = False,
    ) -> Route:
        """Returns the best route to any of `goals`. If none can be reached, its status says so.

        With `bot`, the planner remembers that bot, and keeps to its last route unless another is
        clearly better. Bots and teams under different `match` keys share nothing. With `exact`, a
        route to a position ends there, and not at a waypoint.
        """
        if isinstance(goals, str) or not hasattr(goals, "__len__") or not len(goals):
            raise DefiladeError("no_goals", "`goals` must be a list of one or more places.")
        with self._lock:
            ends = self._endings(state, goals, restrictions) if exact else None
            aims = ends.goals if ends else goals
            self._run(find_route.run, state, aims, bot, match, profile, restrictions, seed, ends)
            route = self._builder.exact_route(ends) if ends else self._builder.route()
            if explain and route.found:
                return replace(route, explanation=self._explainer.explain(route))
        return route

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
    ) -> Places:
        """Returns the best waypoints for a `PlaceQuery`, or for a preset such as `cover`.

        With `bot`, its team-mates take the bot to be heading for the first of them.
        """
        if isinstance(query, str):
            if query not in PRESETS:
                raise unknown("query", query, PRESETS)
            query = ESCAPE if query == "exit" and among is None else PRESETS[query]
        if not isinstance(count, int) or count < 1:
            raise DefiladeError("bad_value", f"`count` must be a whole number from 1, not {count}.")
        check_query(query, has_target=target is not None)
        candidates = np.full(len(self.world.waypoint_ids), among is None)
        if isinstance(among, str):
            raise wrong_type("`among`", "a list", among)
        if among is not None:
            limits.check_count(len(among), limits.WAYPOINTS, "places")
            candidates[[self.world.locate(place)[1] for place in among]] = True
        with self._lock:  # Team-mates that ask at once must not be given the same place.
            survey = self._survey(state, target, bot, match, profile, restrictions)
            places = rank_places(survey, query, candidates, count)
            if bot is not None and places.spots:
                best = places.spots[0]
                self._roster.give_place(
                    (match, bot), self.world.locate(best.waypoint)[1], best.seconds
                )
        return places

    def predict(self, enemy: Place, goals: Sequence[Place]) -> Route:
        """Returns an enemy's likely route: the quickest, leaning to players' ways if known."""
        profile = _AS_PLAYERS_GO if "rarity" in self.world.link_scores else _QUICKEST
        return self.plan(BotState(enemy), goals, profile=profile)

    def intercept(
        self,
        state: BotState,
        enemy: Place,
        goals: Sequence[Place],
        *,
        margin: float = 0.0,
        restrictions: Restrictions | None = None,
    ) -> Interception | None:
        """Returns the first waypoint on the enemy's way that the bot reaches `margin` s sooner."""
        check_amount("margin", margin)
        if not isinstance(state, BotState):
            raise wrong_type("`state`", "a BotState", state)
        survey = self._survey(BotState(state.position), None, None, None, _QUICKEST, restrictions)
        return earliest_meeting(survey, self.predict(enemy, goals), margin)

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
        self.plan(BotState(position), [position], profile=_QUICKEST, exact=True)
        self.find_places(BotState(position), "exit", among=[position], profile=_QUICKEST)
        self.world.can_see(position, position)
        self.world.is_clear(position, position)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.world, self._work.search, self._terms)

    @cached_property
    def _exact_goals(self) -> ExactGoals:
        return ExactGoals(self.world)

    def _endings(
        self, state: BotState, goals: Sequence[Place], restrictions: Restrictions | None
    ) -> Endings | None:
        if all(isinstance(goal, str) for goal in goals):
            return None
        try:
            return self._exact_goals.endings(state.position, goals, restrictions)
        except (TypeError, AttributeError) as error:
            raise refusal(state, goals, error) from error

    def _run(
        self,
        kernel: _Kernel,
        state: BotState,
        goals: Sequence[Place],
        bot: str | None,
        match: str | None,
        profile: ProfileSource | None,
        restrictions: Restrictions | None,
        seed: int,
        endings: Endings | None = None,
    ) -> None:
        """Writes the request, and runs the kernel on it with the bot's memory."""
        prepared = self._default if profile is None else self._prepare(load_profile(profile))
        if prepared.functions or self._has_users_factors or self._terms.per_request:
            threats = partial(self._threats, state, bot, match, prepared)
            self._run_users_code(state, prepared, cache(threats))
        try:
            self._writer.write(state, goals, bot, restrictions, seed, endings)
            team = state.team if prepared.shares_with_team else None
            own, shared = self._roster.find(match, bot, team)
        except _MALFORMED as error:
            raise refusal(state, goals, error) from error
        if (verdict := kernel(self._work, prepared.tables, own, shared)) != ADMITTED:
            raise self._refusal(verdict, state, goals)
        if bot is not None:
            self._roster.keep((match, bot), team, own, shared)

    def _refusal(self, verdict: int, state: BotState, goals: Sequence[Place]) -> DefiladeError:
        if verdict == OUT_OF_RANGE:
            return refusal(state, goals, None)
        return off_map(self.world.position_of((state.position, *goals)[verdict]), self.world.name)

    def _threats(
        self, state: BotState, bot: str | None, match: str | None, profile: PreparedProfile
    ) -> list[Threat]:
        """Returns the threats as this request will leave them, and remembers nothing."""
        try:
            self._writer.write(state, (), bot, None, 0, None)
            team = state.team if profile.shares_with_team else None
            memory = self._roster.find(match, bot, team)
        except _MALFORMED as error:
            raise refusal(state, (), error) from error
        with restoring(*memory):
            verdict = cost_every_waypoint.run(self._work, profile.tables, *memory)
        if verdict != ADMITTED:
            raise self._refusal(verdict, state, ())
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

    def _survey(
        self,
        state: BotState,
        target: Place | None,
        bot: str | None,
        match: str | None,
        profile: ProfileSource | None,
        restrictions: Restrictions | None,
    ) -> Survey:
        world, work = self.world, self._work
        aimed_at = None if target is None else world.position_of(target)
        profile = None if profile is None else load_profile(profile)  # A file is read only once.
        plan_to = partial(self._trial_way, state, bot, match, profile, restrictions)
        with self._lock:
            self._run(cost_every_waypoint.run, state, (), bot, match, profile, restrictions, 0)
            threats = np.array(work.scene.threats[: work.scene.summary.threat_count])
            cost = work.search.nodes.cost.copy()
            seconds = world.travel_table[work.request.location.waypoint]
            position, point = world.position_of(state.position), work.request.location.point
            trials = trials_for(state)
            via = work.search.nodes.via.copy()
            ways = Ways(world, threats, position, point, via, np.isfinite(cost), plan_to, trials)
            if world.harm.most:
                cost[(ways.harm > 0) & (ways.harm >= state.health)] = np.inf
            teammates = [Teammate(at, at) for at in map(world.position_of, state.teammates)]
            if bot is not None:
                teammates += self._roster.teammates_of((match, bot), world.network.position)
            if restrictions:
                alone = BotState(state.position)
                self._run(
                    cost_every_waypoint.run, alone, (), None, None, _QUICKEST, restrictions, 0
                )
                seconds = work.search.nodes.cost.copy()
            return Survey(world, threats, seconds, cost, aimed_at, ways, teammates)

    def _trial_way(
        self,
        state: BotState,
        bot: str | None,
        match: str | None,
        profile: ProfileSource | None,
        restrictions: Restrictions | None,
        waypoint: int,
    ) -> Way | None:
        """Returns the way that `plan` would now give to the waypoint, and remembers nothing."""
        goals, path = [self.world.waypoint_ids[waypoint]], self._work.search.best
        with nullcontext() if bot is None else self._roster.on_trial((match, bot)):
            route = self.plan(
                state, goals, bot=bot, match=match, profile=profile, restrictions=restrictions
            )
        links = path.links[path.summary.links_begun : path.summary.link_count]
        return Way(path.summary.first, links.copy()) if route.waypoints else None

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
