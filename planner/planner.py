"""The planner's public methods. `defilade.planner.pipeline` explains what happens behind them."""

import threading
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, partial

from defilade.base.compiled.quick_start import compile_in_background, compile_now
from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_amount
from defilade.planner.calls import Call
from defilade.planner.engine import Engine
from defilade.planner.maps.collision.runs import Runs
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.tracking import whereabouts
from defilade.planner.places.finder import QUICKEST, PlaceFinder
from defilade.planner.places.interception import Interception, earliest_meeting
from defilade.planner.places.queries import PlaceQuery, Places
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.request.writer import enemy_key
from defilade.planner.route import Route
from defilade.planner.state import BotState
from defilade.planner.terms.terms import Term
from defilade.planner.watcher import Watcher

_AS_PLAYERS_GO = Profile({"traffic": 1.0})


class MapPlanner:
    """Plans on one map for any number of bots, and remembers those that give their name."""

    def __init__(
        self,
        world: TacticalMap,
        profile: ProfileSource = "balanced",
        terms: Sequence[Term] = (),
        *,
        shortcuts: bool = True,
        watcher: Watcher | None = None,
    ) -> None:
        self.world = world
        self._shortcuts = shortcuts
        self._watcher = watcher
        self._lock = threading.RLock()  # A user's function may call the planner.
        self._profile = load_profile(profile)
        self.engine = Engine(world, self._profile, terms)
        """For Defilade's own tools, which read what the latest request left behind."""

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
            route = self.engine.route(call, profile, explain)
            if self._watcher and bot is not None:
                self._report(self._watcher, call, profile)
                explanation = partial(self.engine.explanation, route)
                self._watcher.on_route(call, route, explanation, self.engine.sightings)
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
        shortcuts: bool | None = None,
    ) -> Places:
        """Returns the best waypoints for a `PlaceQuery`, or for a preset such as `cover`.

        With `bot`, its team-mates take the bot to be heading for the first of them.
        """
        call = Call(state, (), bot, match, restrictions, query=query, target=target, among=among)
        call.count = count
        call.shortcuts = bool(self._shortcuts if shortcuts is None else shortcuts)
        with self._lock:  # Team-mates that ask at once must not be given the same place.
            places = self._places.find(call, profile)
            if self._watcher and bot is not None:
                self._report(self._watcher, call, profile)
        return places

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
            facts = self._places.facts(call, QUICKEST)
        route = self.plan(
            BotState(enemy), goals, profile=self._enemy_profile, exact=False, shortcuts=shortcuts
        )
        return earliest_meeting(facts, route, margin)

    def belief(self, bot: str, enemy: str, *, match: str | None = None) -> list[str]:
        """Returns the waypoints where the enemy may be, as of the last request of `bot`'s team."""
        _check_hashable(bot, enemy, match)
        with self._lock:
            team = self.engine.roster.team_of((match, bot))
            waypoints = whereabouts(team, enemy_key(enemy)) if team else []
        return [self.world.waypoint_ids[index] for index in waypoints]

    def forget(self, bot: str, *, match: str | None = None) -> None:
        _check_hashable(bot, match)
        with self._lock:
            self.engine.roster.forget((match, bot))

    def check(self, profiles: Iterable[ProfileSource]) -> None:
        """Refuses now a profile with a term that this planner lacks, and prepares the others."""
        with self._lock:
            for profile in profiles:
                self.engine.prepare(load_profile(profile))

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
        self.plan(BotState(position), [position], profile=QUICKEST, explain=True)
        if self.world.geometry:
            runs = Runs(self.world)
            runs.can_run(position, runs.standing_under(position))
        self.find_places(BotState(position), "exit", among=[position], profile=QUICKEST)
        self.world.can_see(position, position)
        self.world.is_clear(position, position)

    def _report(self, watcher: Watcher, call: Call, profile: ProfileSource | None) -> None:
        watcher.on_call(call, self._profile if profile is None else load_profile(profile))

    @cached_property
    def _places(self) -> PlaceFinder:
        return PlaceFinder(self.engine)

    @property
    def _enemy_profile(self) -> Profile:
        return _AS_PLAYERS_GO if "rarity" in self.world.link_scores else QUICKEST


def _check_hashable(*names: object) -> None:
    for name in names:
        if not isinstance(name, Hashable):
            raise wrong_type("the name of a bot, an enemy or a match", "text", name)
