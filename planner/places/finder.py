"""Answers a query for places: gathers the facts with one search, and ranks the waypoints."""

from contextlib import nullcontext
from functools import partial

import numpy as np
from msgspec.structs import replace

from defilade.base.compiled.records import unpacker
from defilade.base.errors import DefiladeError, unknown
from defilade.planner.calls import Call
from defilade.planner.engine import Engine
from defilade.planner.maps.path import NO_PATH
from defilade.planner.memory.roster import Teammate
from defilade.planner.pipeline import cost_every_waypoint, find_route
from defilade.planner.places.criteria import NEED_A_TARGET, criteria_of
from defilade.planner.places.facts import PlaceFacts, no_target
from defilade.planner.places.queries import ESCAPE, PRESETS, Places
from defilade.planner.places.query_checks import check_query
from defilade.planner.places.ranking import Ranking
from defilade.planner.places.staying import Staying
from defilade.planner.places.ways import TrialRoute, Ways, trials_for
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.state import BotState
from defilade.ut2004.items import weapon_of

QUICKEST = Profile(name="shortest")


class PlaceFinder:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._world, self._roster = engine, engine.world, engine.roster
        self._staying, self._criteria = Staying(engine.world), criteria_of(engine.world)
        # Reading numpy's records by attribute would take a tenth of a query's time.
        scene, best = engine.work.scene, engine.work.search.best
        self._threats, self._zones = np.asarray(scene.threats), np.asarray(scene.zones)
        self._location = unpacker(engine.work.request.location, "point waypoint")
        self._counts = unpacker(scene.summary, "threat_count zone_count")
        self._path = unpacker(best.summary, "status first link_count links_begun")

    def find(self, call: Call, profile: ProfileSource | None) -> Places:
        query, among, count = call.query, call.among, call.count
        if not isinstance(query, str):
            check_query(query, self._criteria)
        elif query in PRESETS:
            query = ESCAPE if query == "exit" and among is None else PRESETS[query]
        else:
            raise unknown("query", query, PRESETS)
        if not isinstance(count, int) or count < 1:
            raise DefiladeError("bad_value", f"`count` must be a whole number from 1, not {count}.")
        assert query is not None
        # A fallback that lacks its target fails only if it is reached.
        if call.target is None and not NEED_A_TARGET.isdisjoint(query.criteria):
            raise no_target()
        candidates = np.full(len(self._world.waypoint_ids), among is None)
        if among is not None:
            candidates[[self._world.locate(place)[1] for place in among]] = True
        places = Ranking(self.facts(call, profile), candidates).best(query, count)
        if call.bot is not None and places.spots:
            best = places.spots[0]
            waypoint = self._world.locate(best.waypoint)[1]
            self._roster.give_place((call.match, call.bot), waypoint, best.seconds)
        return places

    def facts(self, call: Call, profile: ProfileSource | None) -> PlaceFacts:
        """Returns what the criteria read, from a search that reaches every waypoint."""
        world, work, state = self._world, self._engine.work, call.state
        target = None if call.target is None else world.position_of(call.target)
        profile = None if profile is None else load_profile(profile)  # A file is read only once.
        self._engine.run(cost_every_waypoint.run, call, profile)
        (point, waypoint), (threat_count, zone_count) = self._location(), self._counts()
        threats = self._threats[:threat_count].copy()
        cost, via = work.search.nodes.cost.copy(), work.search.nodes.via.copy()
        seconds = world.travel_table[waypoint]
        position, plan_to = world.position_of(state.position), partial(self._trial, call, profile)
        is_reached, trials = np.isfinite(cost), trials_for(state)
        ways = Ways(world, threats, position, point, via, is_reached, plan_to, trials)
        if world.harm.most:
            cost[(ways.harm > 0) & (ways.harm >= state.health)] = np.inf
        teammates = [Teammate(at, at) for at in map(world.position_of, state.teammates)]
        if call.bot is not None:
            teammates += self._roster.teammates_of((call.match, call.bot), world.network.position)
        is_open = world.harm.by_link < max(state.health, 1)
        is_open &= ~world.network.is_shortcut | call.shortcuts
        if call.restrictions:
            is_open &= ~work.request.is_impassable
        can_stay = self._staying.can_stay(waypoint, self._zones[:zone_count], is_open)
        if call.restrictions or (world.tables.has_shortcuts and not call.shortcuts):
            alone = replace(call, state=BotState(state.position), bot=None)
            self._engine.run(cost_every_waypoint.run, alone, QUICKEST)
            seconds = work.search.nodes.cost.copy()
        reach = weapon_of(state.weapon).reach
        found = (world, threats, seconds, cost, target, ways, teammates, can_stay, reach)
        return PlaceFacts(*found, call.target_facing, is_open)

    def _trial(
        self, query: Call, profile: ProfileSource | None, waypoint: int
    ) -> TrialRoute | None:
        """Returns the way that `plan` would now give to the waypoint, and remembers nothing."""
        call = replace(query, goals=[self._world.waypoint_ids[waypoint]])
        with nullcontext() if call.bot is None else self._roster.on_trial((call.match, call.bot)):
            self._engine.run(find_route.run, call, profile)
        status, first, link_count, links_begun = self._path()
        links = self._engine.work.search.best.links[links_begun:link_count]
        return None if status == NO_PATH else TrialRoute(first, links.copy())
