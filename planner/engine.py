"""Takes one `Call` through the steps of `defilade.planner.pipeline`."""

import logging
import struct
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from defilade.base.compiled.snapshots import restoring
from defilade.base.errors import DefiladeError
from defilade.planner.calls import Call
from defilade.planner.maps.path import FOUND
from defilade.planner.maps.places import Place, off_map
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.layout import BotMemory, TeamMemory
from defilade.planner.memory.roster import Roster
from defilade.planner.pipeline import Workspace, cost_every_waypoint, find_route, new_workspace
from defilade.planner.pricing.static_costs import static_costs
from defilade.planner.pricing.weights import PreparedProfile, ProfileTables
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.request.admission import ADMITTED, OUT_OF_RANGE, refusal
from defilade.planner.request.exact_goals import Endings, ExactGoals
from defilade.planner.request.writer import RequestWriter
from defilade.planner.route import Explanation, Route, Status
from defilade.planner.route_building.builder import RouteBuilder
from defilade.planner.route_building.explanation import Explainer
from defilade.planner.state import BotState
from defilade.planner.terms.damage_ahead import first_link_of
from defilade.planner.terms.terms import Term, TermSet
from defilade.planner.users_code import Threat, UsersCode, threat_list
from defilade.planner.watcher import Sighting

_Kernel = Callable[[Workspace, ProfileTables, BotMemory, TeamMemory], int]

_log = logging.getLogger("defilade")
_PARTIAL = Status.PARTIAL  # Reading an enum's member takes ten times as long as a global.
_MALFORMED = (TypeError, AttributeError, ValueError, OverflowError, struct.error)


class Outlook(NamedTuple):
    """Where a bot was at one request, and which threats it knew of."""

    link: int
    """The first link of the bot's route, or else a link near the bot, or -1."""
    threats: NDArray[Any]
    """Rows of `ThreatRow`."""


class Engine:
    """Owns a planner's tables and memories. It takes no lock, and `work` holds the latest call."""

    def __init__(self, world: TacticalMap, profile: Profile, terms: Sequence[Term]) -> None:
        self.world = world
        self._exact_goals = cache(partial(ExactGoals, world))
        self._terms = TermSet(terms)
        self._static = static_costs(world, self._terms.static)
        work = self.work = new_workspace(world.tables, self._static.tables, self._terms)
        self.roster = Roster(len(world.graph.waypoints), len(world.tables.pickups))
        self._writer = RequestWriter(world, work.request)
        self._builder = RouteBuilder(world, work.search.best, work.looks)
        self._users_code = UsersCode(world, self._terms.per_request, work.prices)
        self._prepared: WeakKeyDictionary[Profile, PreparedProfile] = WeakKeyDictionary()
        self._warned_of: set[str] = set()
        self._default = self.prepare(profile)

    def route(self, call: Call, profile: ProfileSource | None, explain: bool) -> Route:
        endings = None
        for goal in call.goals if call.exact else ():
            if type(goal) is not str:
                endings = self._endings(call)
                break
        self.run(find_route.run, call, profile, endings)
        route = self._builder.route(endings)
        if explain and route.found:
            route = replace(route, explanation=self._explainer.explain(route, self._team))
        if route.status is _PARTIAL or (endings and endings.falls_short and route.found):
            return self._builder.with_shortfall(route, call.goals)
        return route

    def run(
        self,
        kernel: _Kernel,
        call: Call,
        profile: ProfileSource | None,
        endings: Endings | None = None,
    ) -> None:
        """Writes the request, and runs the kernel on it with the bot's memory."""
        prepared = self._default if profile is None else self.prepare(load_profile(profile))
        if prepared.functions or self._users_code.must_run:
            threats = partial(self._threats, call, prepared)
            self._users_code.run(call.state, prepared, cache(threats))
        try:
            self._writer.write(call, endings)
            remembered = self.roster.find(call, prepared.shares_with_team)
        except _MALFORMED as error:
            raise refusal(call.state, call.goals, error) from error
        self._team = remembered.team.memory
        verdict = kernel(self.work, prepared.tables, remembered.bot, self._team)
        if verdict != ADMITTED:
            raise self._refusal(verdict, call.state, endings.goals if endings else call.goals)
        if call.bot is not None:
            self.roster.keep(remembered, call.state.time)

    def prepare(self, profile: Profile) -> PreparedProfile:
        if (prepared := self._prepared.get(profile)) is None:
            prepared = self._prepared[profile] = PreparedProfile(profile, self._terms)
            for term in prepared.weighed:
                self._static.prepare(term)
            for term in sorted(prepared.weighed & self._static.unmeasured - self._warned_of):
                self._warned_of.add(term)
                _log.warning("%s lacks the score for `%s`, which costs 0.", self.world.name, term)
        return prepared

    def explanation(self, route: Route) -> Explanation | None:
        """Returns the latest route's explanation, or None if the search did not reach a goal."""
        is_whole = self.work.search.best.summary.status == FOUND
        return route.explanation or (
            self._explainer.explain(route, self._team) if is_whole else None
        )

    def sightings(self) -> list[Sighting]:
        return [(threat.point, threat.presence) for threat in self._explainer.threats()]

    def weights(self) -> dict[str, float]:
        """Returns each weight as the profile gave it for the latest request."""
        values = self.work.prices.weights.all.tolist()
        return dict(zip(self._terms.weight_names, values, strict=True))

    def outlook(self) -> Outlook:
        scene, path = self.work.scene, self.work.search.best
        threats = np.asarray(scene.threats)[: scene.summary.threat_count]
        return Outlook(int(first_link_of(scene, path)), threats[~threats["is_duplicate"]])

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.world, self.work.search, self._terms)

    def _endings(self, call: Call) -> Endings:
        exact_goals = self._exact_goals(uses_shortcuts=call.shortcuts)
        try:
            return exact_goals.endings(call.state.position, call.goals, call.restrictions)
        except (TypeError, AttributeError) as error:
            raise refusal(call.state, call.goals, error) from error

    def _refusal(self, verdict: int, state: BotState, goals: Sequence[Place]) -> DefiladeError:
        if verdict == OUT_OF_RANGE:
            return refusal(state, goals, None)
        return off_map(self.world.position_of((state.position, *goals)[verdict]), self.world.name)

    def _threats(self, call: Call, profile: PreparedProfile) -> list[Threat]:
        """Returns the threats as this request will leave them, and remembers nothing."""
        try:
            self._writer.write(own := Call(call.state, (), call.bot, call.match), None)
            remembered = self.roster.find(own, profile.shares_with_team)
        except _MALFORMED as error:
            raise refusal(call.state, (), error) from error
        memories = remembered.bot, remembered.team.memory
        with restoring(*memories):
            verdict = cost_every_waypoint.run(self.work, profile.tables, *memories)
        if verdict != ADMITTED:
            raise self._refusal(verdict, call.state, ())
        return threat_list(self.work.scene)
