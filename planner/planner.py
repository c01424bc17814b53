"""The planner's public methods. `defilade.planner.pipeline` explains what happens behind them."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import Any

from msgspec.structs import replace

from defilade.base.compiled.quick_start import compile_in_background, compile_now
from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_amount, check_count
from defilade.planner import limits
from defilade.planner.calls import Call
from defilade.planner.engine import Engine
from defilade.planner.maps.collision.runs import Runs
from defilade.planner.maps.places import Place, Where, as_place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.memory.tracking import whereabouts
from defilade.planner.places.finder import QUICKEST, PlaceFinder
from defilade.planner.places.interception import Interception, earliest_meeting
from defilade.planner.places.queries import PlaceQuery, Places
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import ProfileSource, load_profile
from defilade.planner.request.arguments import aim_of, as_leader, check_time, plain_places
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.request.writer import enemy_key, time_of
from defilade.planner.route import Route, no_route
from defilade.planner.squads.escort import Escort
from defilade.planner.squads.members import Members
from defilade.planner.squads.squad_routes import SquadRoutes
from defilade.planner.state import Belief, BotState, Intent, Leader
from defilade.planner.terms.terms import Term
from defilade.planner.watcher import Watcher
from defilade.ut2004.game import Vector

_AS_PLAYERS_GO = Profile({"traffic": 1.0})
_ESCORTING = Profile({"fire_zone": 100.0, "harm": 2.5}, name="escort")
"""An escort keeps out of splashes and falls, but never catches up after any other detour."""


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
        self._profile, self._members = load_profile(profile), Members()
        self.engine = Engine(world, self._profile, terms)
        """For Defilade's own tools, which read what the latest request left behind."""

    @property
    def profile(self) -> Profile:
        return self._profile

    def plan(
        self,
        state: BotState,
        goals: Sequence[Where],
        *,
        bot: str | None = None,
        match: str | None = None,
        squad: str | None = None,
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
        `exact=False`, a route to a position ends at the nearest waypoint. Bots of a team that name
        the same `squad` spread out, and get delays by which they arrive together.
        """
        listed = goals if type(goals) is list and goals else _listed(goals)
        call = Call(state, listed, bot, match, restrictions, seed, bool(exact))
        call.shortcuts = bool(self._shortcuts if shortcuts is None else shortcuts)
        with self._lock:
            if squad is None:
                route = self.engine.route(call, profile, explain)
                if state.died:
                    self._note_death(call)
            else:
                call.squad = squad
                route = self._squads.plan_one(call, self._profile_from(profile), explain)
            if self._watcher and bot is not None:
                self._report(self._watcher, call, profile)
                explanation = partial(self.engine.explanation, route)
                self._watcher.on_route(call, route, explanation, self.engine.sightings)
        return route

    def plan_squad(
        self,
        states: Sequence[BotState],
        goals: Sequence[Where],
        *,
        profile: ProfileSource | None = None,
        restrictions: Restrictions | None = None,
        seed: int = 0,
        explain: bool = False,
        exact: bool = True,
        shortcuts: bool | None = None,
    ) -> list[Route]:
        """Returns a route for each state, all to the one of `goals` that they reach soonest.

        The routes come from different sides, and their delays have them arrive together.
        """
        if not isinstance(states, Sequence) or not all(isinstance(s, BotState) for s in states):
            raise wrong_type("`states`", "a list of BotStates", states)
        if not states:
            raise DefiladeError("bad_value", "`states` is empty. A squad needs a member.")
        check_count(len(states), limits.SQUAD, "bots in a squad")
        shared = Call(states[0], _listed(goals), None, None, restrictions, seed, bool(exact))
        shared.shortcuts = bool(self._shortcuts if shortcuts is None else shortcuts)
        calls = [replace(shared, state=state, squad="") for state in states]
        with self._lock:
            return self._squads.plan_all(calls, self._profile_from(profile), explain)

    def follow(
        self,
        state: BotState,
        leader: Leader | str,
        *,
        bot: str | None = None,
        match: str | None = None,
        restrictions: Restrictions | None = None,
        explain: bool = False,
        shortcuts: bool | None = None,
    ) -> Route:
        """Returns the next stretch of a route that stays with a team-mate. Ask again as it moves.

        The route is `unreachable` if the planner does not know where the leader is.
        """
        _check_hashable(bot, match)
        check_time(state)
        with self._lock:
            meeting = self._escort.rendezvous(Call(state, (), bot, match), as_leader(leader))
            if meeting is None:
                return no_route(Intent.ARRIVE)
            route = self.plan(
                state,
                [meeting.goal],
                bot=bot,
                match=match,
                profile=_ESCORTING,
                restrictions=restrictions,
                explain=explain,
                shortcuts=shortcuts,
            )
        return replace(route, delay=max(meeting.earliest - route.seconds, 0.0) * route.found)

    def find_places(
        self,
        state: BotState,
        query: str | PlaceQuery,
        *,
        target: Where | None = None,
        target_facing: Vector | None = None,
        among: Sequence[Where] | None = None,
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
        call = Call(state, (), bot, match, restrictions, query=query, count=count)
        call.target, call.target_facing = aim_of(target, target_facing)
        call.among = None if among is None else plain_places(among, "`among`")
        call.shortcuts = bool(self._shortcuts if shortcuts is None else shortcuts)
        with self._lock:  # Team-mates that ask at once must not be given the same place.
            places = self._places.find(call, profile)
            if state.died:
                self._note_death(call)
            if self._watcher and bot is not None:
                self._report(self._watcher, call, profile)
        return places

    def predict(
        self, enemy: Where, goals: Sequence[Where], *, shortcuts: bool | None = None
    ) -> Route:
        """Returns an enemy's likely route: the quickest, leaning to players' ways if known."""
        state = BotState(as_place(enemy))
        return self.plan(state, goals, profile=self._enemy_profile, shortcuts=shortcuts)

    def intercept(
        self,
        state: BotState,
        enemy: Where,
        goals: Sequence[Where],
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
        start = BotState(as_place(enemy))
        route = self.plan(
            start, goals, profile=self._enemy_profile, exact=False, shortcuts=shortcuts
        )
        return earliest_meeting(facts, route, margin)

    def belief(self, bot: str, enemy: str, *, match: str | None = None) -> Belief:
        """Returns the waypoints where the enemy may be, as of the last request of `bot`'s team."""
        _check_hashable(bot, getattr(enemy, "id", enemy), match)
        with self._lock:
            team = self.engine.roster.team_of((match, bot))
            chances = whereabouts(team, enemy_key(getattr(enemy, "id", enemy))) if team else {}
        return Belief((self.world.waypoint_ids[index], each) for index, each in chances.items())

    def forget(self, bot: str, *, match: str | None = None) -> None:
        _check_hashable(bot, match)
        with self._lock:
            self.engine.roster.forget((match, bot))
            self._members.remove((match, bot))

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
        """Calls each kernel that a request can need."""
        position = self.world.position_of(self.world.waypoint_ids[0])
        beside = (position[0] + 1, position[1], position[2])
        self.plan(BotState(position), [position, beside], profile=QUICKEST, explain=True)
        Runs(self.world).can_run(position, position)
        self.find_places(
            BotState(position, enemies=[position]), "exit", among=[position], profile=QUICKEST
        )
        self.world.can_see(position, position)
        self.world.is_clear(position, position)

    def _note_death(self, call: Call) -> None:
        """Tells the bot's squad of a death that a request outside the squad has reported."""
        if member := self._members.find((call.match, call.bot or "")):
            member.died_at = time_of(call)

    def _report(self, watcher: Watcher, call: Call, profile: ProfileSource | None) -> None:
        watcher.on_call(call, self._profile_from(profile))

    def _profile_from(self, source: ProfileSource | None) -> Profile:
        return self._profile if source is None else load_profile(source)

    @cached_property
    def _squads(self) -> SquadRoutes:
        return SquadRoutes(self.engine, self._members)

    @cached_property
    def _escort(self) -> Escort:
        return Escort(self.engine, self._members)

    @cached_property
    def _places(self) -> PlaceFinder:
        return PlaceFinder(self.engine)

    @property
    def _enemy_profile(self) -> Profile:
        return _AS_PLAYERS_GO if "rarity" in self.world.link_scores else QUICKEST


def _listed(goals: Any) -> Sequence[Place]:
    """Returns the goals as they are. Each is read as a place when the request is written."""
    if isinstance(goals, str) or not hasattr(goals, "__len__") or not len(goals):
        raise DefiladeError("no_goals", "`goals` must be a list of one or more places.")
    return goals  # type: ignore[no-any-return]


def _check_hashable(*names: object) -> None:
    for name in names:
        try:
            hash(name)
        except TypeError:
            raise wrong_type("the name of a bot, an enemy or a match", "text", name) from None
