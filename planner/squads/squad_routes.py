"""Routes for a squad. No member leads: each plans for itself, against what the others have planned.

A member pays for ground that its squad-mates use, and for coming from their side. That spreads the
routes. A member that would arrive before its last squad-mate waits for the difference.
Both stop while any member sees an enemy: then all go straight in.
"""

import dataclasses
import math
from array import array
from collections.abc import Sequence, Sized

from msgspec.structs import replace

from defilade.base.compiled.records import row_reader, row_writer
from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_count, check_name
from defilade.planner import limits
from defilade.planner.calls import Call
from defilade.planner.engine import Engine
from defilade.planner.maps.path import PathSummary
from defilade.planner.maps.places import Place, as_place
from defilade.planner.memory.roster import BotKey
from defilade.planner.profiles.profile import Profile
from defilade.planner.request.arguments import check_time
from defilade.planner.request.tables import PositionRow, SquadSummary
from defilade.planner.request.writer import time_of
from defilade.planner.route import Route
from defilade.planner.route_building.staging import Staging
from defilade.planner.squads.members import Member, Members
from defilade.planner.state import BotState, as_enemy, team_label

_TRAIL_LINKS = 64
_LEAST_DELAY = 0.05
_FIGHT_SECONDS = 3.0
_SAME_GOAL = 500.0  # A goal that has moved less than this since the last request is the same goal.


class SquadRoutes:
    def __init__(self, engine: Engine, members: Members) -> None:
        work = engine.work
        self._engine, self._world, self._members = engine, engine.world, members
        self._write_summary = row_writer(work.request.squad)
        self._write_approach = row_writer(work.request.approaches)
        self._claimed_links = work.request.claimed_links.data
        self._links = work.search.best.links.data
        self._path = row_reader(work.search.best.summary, PathSummary)
        self._staging = row_reader(work.staging, Staging)

    def plan_all(self, calls: Sequence[Call], profile: Profile, explain: bool) -> list[Route]:
        """Returns a route for each call, and remembers nothing. The calls have the same goals."""
        goal, seconds = self._soonest_reached([call.state for call in calls], calls[0].goals)
        members: list[Member] = []
        routes: dict[int, tuple[Route, int]] = {}
        # The farthest sets the time of arrival, so it has the first choice of a way.
        for index in sorted(range(len(calls)), key=seconds.__getitem__, reverse=True):
            call, member = calls[index], Member([goal])
            call.goals = member.goals if seconds[index] < math.inf else call.goals
            routes[index] = self._plan(call, member, members, profile, explain)
            members += [member] if routes[index][0].found else []
        last = max((route.seconds for route, _ in routes.values() if route.found), default=0.0)
        most = profile.settings.squad_wait_seconds
        return [
            _delayed(route, min(last - route.seconds, most), wait_at)
            for route, wait_at in map(routes.__getitem__, range(len(calls)))
        ]

    def plan_one(self, call: Call, profile: Profile, explain: bool) -> Route:
        """Returns the route of a named bot, which joins the squad or stays in it."""
        bot, state = _checked_member(call), call.state
        squad, now = (call.match, team_label(state.team), call.squad), time_of(call)
        present = self._members.present(squad, now)
        self._members.check_room(present, bot)
        member = self._trip_of(bot, call, present)
        mates = [
            m for other, m in sorted(present.items()) if other != bot and m.wave <= member.wave
        ]
        own = replace(call, goals=self._squads_goals(state, member, mates))
        if any(as_enemy(enemy).visible for enemy in state.enemies):
            member.fought_at = now
        if any(now < each.fought_at + _FIGHT_SECONDS for each in (member, *mates)):
            mates = []  # Waiting or going round would leave a member to fight alone.
        route, wait_at = self._plan(own, member, mates, profile, explain)
        if not route.found:
            self._members.remove(bot)
            return route
        member.goal = self._goal_at_end(route, own.goals)
        member.heard_at, member.arrives_at = now, now + route.seconds
        if member.latest_arrival is None:
            member.latest_arrival = member.arrives_at + profile.settings.squad_wait_seconds
        last = max((mate.arrives_at for mate in mates), default=now)
        delay = min(last, member.latest_arrival) - member.arrives_at
        route = _delayed(route, min(delay, profile.settings.squad_wait_seconds), wait_at)
        member.delay, member.wait_at = route.delay, route.wait_at
        self._members.keep(squad, bot, member)
        return route

    def _trip_of(self, bot: BotKey, call: Call, present: dict[BotKey, Member]) -> Member:
        """Returns the bot's trip so far, or a new trip if it is new, has died or has new goals."""
        goals: list[Place] = [as_place(goal) for goal in call.goals]
        last, now = self._members.find(bot), time_of(call)
        died_at = now if call.state.died else last.died_at if last else None
        waves = [each.wave for each in present.values()] or [0]
        if died_at is not None and any(each.began_at <= died_at for each in present.values()):
            return Member(goals, min(waves) + 1, now)
        if died_at is not None or (member := present.get(bot)) is None:
            return Member(goals, min(waves), now)
        if member.goals != goals and not self._has_goal_near(goals, member.goal):
            return Member(goals, max(waves), now)  # A new attack brings the waves together.
        return dataclasses.replace(member, goals=goals)

    def _has_goal_near(self, goals: list[Place], former: Place | None) -> bool:
        position_of = self._world.position_of
        return former is not None and any(
            math.dist(position_of(goal), position_of(former)) < _SAME_GOAL for goal in goals
        )

    def _plan(
        self, call: Call, member: Member, mates: list[Member], profile: Profile, explain: bool
    ) -> tuple[Route, int]:
        """Returns the member's route and where to wait on it, and notes the route in `member`."""
        claims = array("i")
        for index, mate in enumerate(mates):
            claims.fromlist(mate.links + mate.trail)
            self._write_approach(index, PositionRow(*mate.approach))
        del claims[limits.CLAIMED_LINKS :]
        self._claimed_links[: len(claims)] = claims
        self._write_summary(0, SquadSummary(len(mates), len(claims), member.delay > 0))
        route = self._engine.route(call, profile, explain)
        staging, links = self._staging(0), self._links[: self._path(0).link_count].tolist()
        if member.links[:1] != links[:1]:
            member.trail = (member.trail + member.links[:1])[-_TRAIL_LINKS:]
        member.links, member.approach = links, (staging.x, staging.y, staging.z)
        return route, staging.wait_at

    def _soonest_reached(
        self, states: Sequence[BotState], goals: Sequence[Place]
    ) -> tuple[Place, list[float]]:
        """Returns the goal that the most members can reach soonest, and each member's time."""
        check_count(len(goals), limits.GOALS, "goals")
        locate, table = self._world.locate, self._world.travel_table
        starts = [locate(state.position)[1] for state in states]
        choices = []
        for goal in goals:
            end = locate(goal)[1]
            seconds = [table.item(start, end) for start in starts]
            finite = [each for each in seconds if each < math.inf]
            choices.append(((-len(finite), max(finite, default=0.0)), goal, seconds))
        return min(choices, key=lambda choice: choice[0])[1:]

    def _squads_goals(self, state: BotState, member: Member, mates: list[Member]) -> list[Place]:
        """Returns the one goal that squad-mates have chosen among the same goals, or else all."""
        chosen = (mate.goal for mate in mates if set(mate.goals) == set(member.goals))
        for goal in chosen if len(member.goals) > 1 else ():
            if goal is not None and self._world.travel_seconds(state.position, goal) < math.inf:
                return [goal]
        return member.goals

    def _goal_at_end(self, route: Route, goals: Sequence[Place]) -> Place:
        end = route.steps[-1].position
        return min(goals, key=lambda goal: math.dist(self._world.position_of(goal), end))


def _checked_member(call: Call) -> BotKey:
    if call.bot is None:
        raise DefiladeError("bad_value", "`squad` needs `bot`. With no names, use `plan_squad`.")
    check_time(call.state)
    if not isinstance(call.state.enemies, Sized):
        raise wrong_type("`enemies`", "a list", call.state.enemies)
    for name in (call.squad, call.bot, call.match):
        check_name("" if name is None else name, "the name of a squad, a bot or a match")
    check_count(len(call.goals), limits.GOALS, "goals")
    return call.match, call.bot


def _delayed(route: Route, delay: float, wait_at: int) -> Route:
    if route.found and delay >= _LEAST_DELAY:
        return replace(route, delay=delay, wait_at=wait_at)
    return route
