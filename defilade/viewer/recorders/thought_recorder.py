"""Records what each bot asks its planner, which routes it takes, and what it believes."""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.offline_analysis.inspection.plots.words import in_words
from defilade.planner.calls import Call
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import SHIPPED_PROFILES, load_profile, to_document
from defilade.planner.route import Explanation, OnBothRoutes, Route
from defilade.planner.state import team_label
from defilade.planner.watcher import Sighting
from defilade.viewer import events
from defilade.viewer.events import RouteTaken, rounded
from defilade.viewer.level import spots_of
from defilade.viewer.recorders.match_log import MatchLog

_BELIEF_SECONDS = 1.0
_NOTICEABLE_WAIT_SECONDS = 0.4


class ThoughtRecorder:
    """Turns a planner's calls and routes into events, as its `Watcher`."""

    def __init__(self, log: MatchLog) -> None:
        self._log, self._world = log, log.world
        self._spots = spots_of(log.world)
        self._waypoint = log.world.graph.index_of
        self._numbers = count(1)
        self._latest_request: dict[str | None, int] = {}
        self._teams: dict[Hashable, int] = {}
        self._profile_names: WeakKeyDictionary[Profile, str] = WeakKeyDictionary()
        self._profiles: dict[str, events.ProfileUsed] = {}
        self._routes: dict[int, list[str]] = {}
        self._squads: dict[int, str | None] = {}
        self._waits: dict[int, events.Point | None] = {}
        self._believed_at: dict[int, float] = {}
        self._viewed: set[int] = set()

    def on_call(self, call: Call, profile: Profile | None) -> None:
        if profile:
            call.profile = self._profile_names.get(profile) or self._name(profile)
        team = team_label(call.state.team)
        key = (call.match, (call.bot,) if team is None else team)
        number = next(self._numbers)  # Each side's service calls from a thread of its own.
        if call.query is None:
            self._latest_request[call.bot] = number
        self._log.add(events.RequestMade(number, self._teams.setdefault(key, number), call))

    def on_route(
        self,
        call: Call,
        route: Route,
        explain: Callable[[], Explanation | None],
        enemies: Callable[[], list[Sighting]],
    ) -> None:
        log = self._log
        player = log.number_of(call.bot)
        if player is None:
            position = self._world.position_of(call.state.position)
            if (player := log.player_behind(call.bot or "", position)) is None:
                return
        if call.squad is not None or self._waits.get(player):
            self._note_wait(player, call, route)
        if self._is_new(player, route) or self._squads.get(player) != call.squad:
            self._squads[player] = call.squad
            self._routes[player], self._believed_at[player] = route.waypoints, log.time
            taken = self._route_taken(player, call, route)
            taken.enemies = self._shown(enemies())
            if explanation := explain():
                self._add_explanation(taken, explanation)
                taken.damage = _short(route.expected_damage), _short(explanation.shortest_damage)
            log.add(taken)
        elif log.time >= self._believed_at.get(player, -math.inf) + _BELIEF_SECONDS:
            self._believed_at[player] = log.time
            log.add(events.Belief(log.time, player, self._shown(enemies())))

    def _note_wait(self, player: int, call: Call, route: Route) -> None:
        spot = None
        if call.squad is not None and route.delay > _NOTICEABLE_WAIT_SECONDS:
            here = self._world.position_of(call.state.position)
            spot = rounded(route.steps[route.wait_at - 1].position if route.wait_at else here)
        if spot != self._waits.get(player):
            self._waits[player] = spot
            self._log.add(events.Wait(self._log.time, player, spot))

    def _is_new(self, player: int, route: Route) -> bool:
        """Returns whether the route is new. The reply that had `changed` set may have been lost."""
        last = self._routes.get(player)
        if last is None or (route.changed and route.steps):
            return True
        return route.waypoints != last[-len(route.waypoints) :]

    def _route_taken(self, player: int, call: Call, route: Route) -> RouteTaken:
        position_of = self._world.position_of
        return RouteTaken(
            time=self._log.time,
            player=player,
            request=self._latest_request.get(call.bot, 0),
            profile=call.profile,
            status=route.status,
            squad=call.squad,
            start=rounded(position_of(call.state.position)),
            goals=[rounded(position_of(goal)) for goal in call.goals],
            waypoints=list(map(self._waypoint, route.waypoints)),
            ending=[rounded(step.position) for step in route.steps[len(route.waypoints) :]],
            stops=[
                events.StopMade(in_words(s.type), self._waypoint(s.waypoint), s.worth, s.detour)
                for s in route.stops
            ],
        )

    def _add_explanation(self, taken: RouteTaken, explanation: Explanation) -> None:
        taken.shortest = list(map(self._waypoint, explanation.shortest))
        taken.change, taken.better_by = explanation.change, explanation.better_by
        taken.in_view = _both(explanation.seconds_in_view)
        taken.damage_by_known = _both(explanation.damage_by_known)
        taken.pickups = [
            (in_words(pickup.type), _short(pickup.route), _short(pickup.shortest))
            for pickup in explanation.pickups
        ]
        taken.terms = {
            name: (_short(term.weight), _short(term.route), _short(term.shortest))
            for name, term in explanation.terms.items()
            if term.weight
        }

    def _shown(self, enemies: list[Sighting]) -> list[Sighting]:
        """Returns the sightings rounded, and adds a `View` for each place that is new."""
        sight = self._world.sight
        for point, _ in enemies:
            if point not in self._viewed:
                self._viewed.add(point)
                sees = np.packbits(sight.seen_from(point)[self._spots], bitorder="little")
                is_known = "visibility" in self._world.scores
                position = rounded(sight.points[point].tolist())
                self._log.add(events.View(point, position, sees.tobytes() if is_known else b""))
        return [(point, _short(chance)) for point, chance in enemies]

    def _name(self, profile: Profile) -> str:
        """Returns a name for the profile that no different profile has, shipped or recorded."""
        used = events.ProfileUsed(profile.name, None)
        with suppress(DefiladeError):  # A profile with a Python function has no document.
            used.document = to_document(profile)
        if used.name in SHIPPED_PROFILES and used.document != to_document(load_profile(used.name)):
            used.name += ", changed"
        name, number = used.name, 1
        while (known := self._profiles.get(used.name)) and known.document != used.document:
            number += 1
            used.name = f"{name} ({number})"
        if not known:
            self._profiles[used.name] = used
            self._log.add(used)
        self._profile_names[profile] = used.name
        return used.name


def _both(figures: OnBothRoutes) -> tuple[float, float]:
    return _short(figures.route), _short(figures.shortest)


def _short(number: float) -> float:
    """Returns the number to two decimals. `round` takes several times as long."""
    return (number * 100 + 0.5) // 1 / 100
