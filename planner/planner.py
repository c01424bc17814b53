"""The planner's Python face. It checks a question and hands it to one compiled call."""

import logging
import struct
import threading
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace

from planner import limits
from planner.costs.profile import Profile
from planner.costs.profile_file import ProfileSource, load_profile
from planner.costs.static_costs import static_costs
from planner.costs.terms import Term, TermSet
from planner.costs.weighting import CompiledProfile
from planner.errors import DefiladeError, unknown
from planner.limits import check_amount
from planner.maps.places import Place, off_map
from planner.maps.tactical_map import TacticalMap
from planner.memory.roster import Roster
from planner.pinning import pin, undispatched
from planner.positions.interception import Interception, earliest_meeting
from planner.positions.queries import ESCAPE, PRESETS, PlaceQuery, Places
from planner.positions.ranking import rank_places
from planner.positions.survey import Survey, take_survey
from planner.restrictions import Restrictions
from planner.route import Route
from planner.search.answering import Answerer
from planner.search.asking import Asker
from planner.search.explaining import explain_route
from planner.search.observing import ALL_ON_MAP
from planner.search.routing import Pins, find_route
from planner.search.workspace import new_workspace
from planner.state import BotState

_log = logging.getLogger("defilade")
_QUICKEST = Profile(name="shortest")
_AS_PLAYERS_GO = Profile({"traffic": 1.0})


class Planner:
    """Plans on one map for any number of bots, and remembers those that give their name."""

    def __init__(
        self, world: TacticalMap, profile: ProfileSource = "balanced", terms: Sequence[Term] = ()
    ) -> None:
        self.world = world
        self._terms = TermSet(terms)
        static, missing = static_costs(world, self._terms.static)
        self._unmeasured = set(missing)
        self._work = new_workspace(world, static, self._terms)
        self._pinned = pin(self._work)
        self._asker = Asker(world, self._work.question)
        self._answerer = Answerer(world, self._work)
        self._roster = Roster(len(world.graph.waypoints), len(self._work.pickups))
        self._compiled: WeakKeyDictionary[Profile, CompiledProfile] = WeakKeyDictionary()
        self._has_factors = False
        self._lock = threading.RLock()  # A user's function may call the planner.
        self._profile = load_profile(profile)
        self._default = self._compile(self._profile)
        bot, team = self._roster.stranger
        pins = (self._pinned, self._default.pinned, bot.pinned, team.pinned)
        self._find_route = undispatched(find_route, *pins)

    @property
    def profile(self) -> Profile:
        return self._profile

    def plan(
        self,
        state: BotState,
        goals: Sequence[Place],
        *,
        bot: str | None = None,
        profile: ProfileSource | None = None,
        restrictions: Restrictions | None = None,
        seed: int = 0,
        explain: bool = False,
    ) -> Route:
        """The best route to any of `goals`. If none can be reached, its status says so.

        With `bot`, the planner remembers that bot, and keeps to its last route unless another is
        clearly better. Without it, the request stands alone.
        """
        if isinstance(goals, str) or not len(goals):
            raise DefiladeError("no_goals", "`goals` must be a list of one or more places.")
        with self._lock:
            pins = self._ask(state, goals, bot, profile, restrictions, seed)
            place, is_new, intent = self._find_route(*pins)
            if place != ALL_ON_MAP:
                raise off_map(
                    self.world.position_of((state.position, *goals)[place]), self.world.name
                )
            route = self._answerer.route(is_new, intent)
            if explain and route.found:
                return replace(
                    route, explanation=explain_route(route, self._work, self._terms, pins)
                )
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
        profile: ProfileSource | None = None,
        restrictions: Restrictions | None = None,
    ) -> Places:
        """The best waypoints for `cover`, `firing`, `ambush`, `exit`, `open` or a `PlaceQuery`."""
        if isinstance(query, str):
            if query not in PRESETS:
                raise unknown("query", query, PRESETS)
            query = ESCAPE if query == "exit" and among is None else PRESETS[query]
        if not isinstance(count, int) or count < 1:
            raise DefiladeError("bad_value", f"`count` must be a whole number from 1, not {count}.")
        candidates = np.full(len(self.world.waypoint_ids), among is None)
        if among is not None:
            limits.check_count(len(among), limits.WAYPOINTS, "places")
            candidates[[self.world.locate(place)[1] for place in among]] = True
        survey = self._survey(state, target, bot, profile, restrictions)
        return rank_places(survey, query, candidates, count)

    def predict(self, enemy: Place, goals: Sequence[Place]) -> Route:
        """An enemy's likely route: the quickest, leaning to players' ways if those are known."""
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
        """The first waypoint of the predicted route that the bot reaches `margin` s sooner."""
        check_amount("margin", margin)
        survey = self._survey(BotState(state.position), None, None, _QUICKEST, restrictions)
        return earliest_meeting(survey, self.predict(enemy, goals), margin)

    def belief(self, bot: str, enemy: str) -> list[str]:
        """The waypoints where `bot` held that the enemy may be, at its team's last request."""
        with self._lock:
            team = self._roster.team_of(bot)
            return (
                [self.world.waypoint_ids[index] for index in team.whereabouts(enemy)]
                if team
                else []
            )

    def forget(self, bot: str) -> None:
        with self._lock:
            self._roster.forget(bot)

    def check(self, profiles: Iterable[Profile]) -> None:
        """Refuse now a profile with a term that this planner lacks."""
        with self._lock:
            for profile in profiles:
                self._compile(profile)

    def warm_up(self) -> None:
        """Compile now what the first requests would wait for."""
        position = self.world.position_of(self.world.waypoint_ids[0])
        self.plan(BotState(position), [position], profile=_QUICKEST, explain=True)
        self.find_places(BotState(position), "exit", among=[position], profile=_QUICKEST)
        self.world.can_see(position, position)
        self.world.is_clear(position, position)

    def _ask(
        self,
        state: BotState,
        goals: Sequence[Place],
        name: str | None,
        profile: ProfileSource | None,
        restrictions: Restrictions | None,
        seed: int,
    ) -> Pins:
        compiled = self._default if profile is None else self._compile(load_profile(profile))
        if compiled.functions or self._has_factors or self._terms.per_request:
            self._run_users_code(state, compiled)
        if name is None:
            bot, team = self._roster.stranger
            team.slots.clear()
        else:
            bot, team = self._roster.recall(name, state.team if compiled.shares_with_team else None)
        try:
            self._asker.write(state, goals, name, team, restrictions, seed)
        except (TypeError, AttributeError, ValueError, struct.error) as error:
            message = f"An argument or a field of the state has the wrong type: {error}."
            raise DefiladeError("bad_value", message) from error
        return self._pinned, compiled.pinned, bot.pinned, team.pinned

    def _run_users_code(self, state: BotState, compiled: CompiledProfile) -> None:
        question, terms = self._work.question, self._terms.per_request
        factors = np.ones_like(question.factors)
        for index, name, function in compiled.functions:
            check_amount(name, factor := function(state), limits.WEIGHT)
            factors[index] *= factor
        weighed = [row for row in range(len(terms)) if compiled.base[row - len(terms)]]
        for row, seconds in [(row, terms[row](self.world, state)) for row in weighed]:
            question.extra_seconds[row] = seconds
        question.factors[:], self._has_factors = factors, bool(compiled.functions)

    def _survey(
        self,
        state: BotState,
        target: Place | None,
        bot: str | None,
        profile: ProfileSource | None,
        restrictions: Restrictions | None,
    ) -> Survey:
        world, work = self.world, self._work
        aimed_at = None if target is None else world.position_of(target)
        with self._lock:
            if take_survey(*self._ask(state, (), bot, profile, restrictions, 0)) != ALL_ON_MAP:
                raise off_map(world.position_of(state.position), world.name)
            threats = work.scene.threats[: work.scene.tally["threats"][0]].copy()
            cost, seconds = work.search.cost.copy(), world.travel_table[work.footing["waypoint"][0]]
            if restrictions:
                take_survey(
                    *self._ask(BotState(state.position), (), None, _QUICKEST, restrictions, 0)
                )
                seconds = work.search.cost.copy()
            return Survey(world, threats, seconds, cost, aimed_at)

    def _compile(self, profile: Profile) -> CompiledProfile:
        compiled = self._compiled.get(profile)
        if compiled is None:
            compiled = self._compiled[profile] = CompiledProfile(profile, self._terms)
            for term in sorted(self._unmeasured):
                if profile.weights.get(term):
                    self._unmeasured.remove(term)
                    _log.warning(
                        "%s lacks the score for `%s`, which costs 0.", self.world.name, term
                    )
        return compiled
