"""The planner's Python face. It checks the question and hands it to one compiled call."""

import logging
import threading
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from planner import limits
from planner.compiled import Pinned, pin
from planner.costs.profile import Profile
from planner.costs.profile_file import ProfileSource, load_profile
from planner.costs.situational_terms import SITUATIONAL_TERMS
from planner.costs.static_costs import static_costs
from planner.costs.static_terms import STATIC_TERMS
from planner.costs.weighting import Weighting, compile_weights
from planner.errors import DefiladeError
from planner.maps.graph import LinkKind
from planner.maps.places import Place, checked_position, off_map
from planner.maps.tactical_map import TacticalMap
from planner.route import Hints, Route, Status, Step
from planner.search.routing import OFF_MAP, UNREACHABLE, find_route
from planner.search.workspace import new_workspace
from planner.state import BotState, Enemy

_log = logging.getLogger("defilade")


class Planner:
    """Plans routes on one map, for any number of bots."""

    def __init__(self, world: TacticalMap, profile: ProfileSource = "balanced") -> None:
        self.world = world
        self.profile = load_profile(profile)
        static, missing = static_costs(world, STATIC_TERMS)
        self._unmeasured = set(missing)
        self._terms = (*STATIC_TERMS, *SITUATIONAL_TERMS)
        self._work = new_workspace(world, static, len(self._terms))
        self._pinned = pin(self._work)
        self._weightings: WeakKeyDictionary[Profile, Pinned[Weighting]] = WeakKeyDictionary()
        self._lock = threading.Lock()
        graph = world.graph
        self._link_ids = [graph.ids[link.end] for link in graph.links]
        self._link_steps = [
            Step(graph.ends_of(link)[1], link.kind, Hints()) for link in graph.links
        ]
        self._weighting(self.profile)

    def plan(
        self, state: BotState, goals: Sequence[Place], *, profile: ProfileSource | None = None
    ) -> Route:
        """The cheapest route to any of `goals`. If none can be reached, its status says so."""
        if isinstance(goals, str) or not len(goals):
            raise DefiladeError("no_goals", "`goals` must be a list of one or more places.")
        limits.check_count(len(goals), limits.GOALS, "goals")
        limits.check_count(len(state.enemies), limits.ENEMIES, "enemies")
        enemies = [enemy.position if isinstance(enemy, Enemy) else enemy for enemy in state.enemies]
        places = [self._row(place) for place in (state.position, *goals, *enemies)]
        with self._lock:
            weighting = self._weighting(self.profile if profile is None else load_profile(profile))
            self._work.places[: len(places)] = places
            self._work.inputs[:] = (state.health, state.armor)
            status, first, count, *totals = find_route(
                self._pinned, weighting, len(goals), len(enemies)
            )
            links = self._work.route_links[:count].tolist()
        if status == OFF_MAP:
            raise off_map(places[first][:3], self.world.name)
        if status == UNREACHABLE:
            return Route(Status.UNREACHABLE, [], [], 0.0, 0.0, 0.0)
        graph = self.world.graph
        onto_graph = Step(graph.waypoints[first].position, LinkKind.WALK, Hints())
        return Route(
            Status.FOUND,
            [graph.ids[first], *(self._link_ids[link] for link in links)],
            [onto_graph, *(self._link_steps[link] for link in links)],
            *totals,
        )

    def _row(self, place: Place) -> tuple[float, float, float, float]:
        if isinstance(place, str):
            index = self.world.graph.index_of(place)
            return (*self.world.graph.waypoints[index].position, index)
        return (*checked_position(place), -1)

    def _weighting(self, profile: Profile) -> Pinned[Weighting]:
        weighting = self._weightings.get(profile)
        if weighting is None:
            weighting = self._weightings[profile] = pin(compile_weights(profile, self._terms))
            for term in sorted(self._unmeasured):
                if profile.weights.get(term):
                    self._unmeasured.remove(term)
                    _log.warning(
                        "%s lacks the score for `%s`, which costs 0.", self.world.name, term
                    )
        return weighting
