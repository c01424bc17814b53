"""Records requests with their routes, and checks that the planner still gives those routes.

Record before a change that should alter no route, and replay after it. Replay with
NUMBA_DISABLE_JIT=1 to check that the interpreted planner agrees with the compiled one.
"""

import argparse
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

import defilade
from benchmarks.common.mid_game import state_for
from benchmarks.common.stock_maps import random_queries
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import RouteSource
from defilade.planner.profiles.profile_file import SHIPPED_PROFILES, from_document, to_document
from defilade.planner.terms.terms import TermSet


class Request(msgspec.Struct):
    state: defilade.BotState
    goals: list[str | Sequence[float]]
    profile: str
    bot: str | None = None
    restrictions: defilade.Restrictions | None = None


class Answer(msgspec.Struct):
    status: str
    waypoints: list[str]
    stops: list[str]
    looks: list[bool]
    intent: str
    changed: bool
    cost: float


class Recording(msgspec.Struct):
    """One map's requests, in order. It holds their profiles, which may since have been tuned."""

    map: str
    profiles: dict[str, dict]
    requests: list[Request] = []
    answers: list[Answer] = []


class _RecordedRoutes(RouteSource):
    def __init__(self, recorder: "Recorder", profile: str) -> None:
        self._recorder, self._profile, self._route = recorder, profile, None

    def ask(self, level, bot, state, trip) -> None:
        self._route = self._recorder.plan(Request(state, trip.goals, self._profile, bot))

    def take(self) -> defilade.Route | None:
        route, self._route = self._route, None
        return route


class Recorder:
    def __init__(self, world: defilade.TacticalMap, source: str, profiles: dict[str, dict]) -> None:
        self.recording = Recording(source, profiles)
        self._planner = defilade.Planner(world)
        self._profiles = {name: from_document(kept, name) for name, kept in profiles.items()}

    def plan(self, request: Request) -> defilade.Route:
        route = self._planner.plan(
            request.state,
            request.goals,
            bot=request.bot,
            profile=self._profiles[request.profile],
            restrictions=request.restrictions,
        )
        stops = [stop.pickup for stop in route.stops]
        looks = [step.hints.look is not None for step in route.steps]
        self.recording.requests.append(request)
        self.recording.answers.append(
            Answer(
                route.status, route.waypoints, stops, looks, route.intent, route.changed, route.cost
            )
        )
        return route


def _profiles() -> dict[str, dict]:
    """Returns the shipped profiles, and others that use every term and the rarer settings."""
    profiles = {name: defilade.load_profile(name) for name in SHIPPED_PROFILES}
    busy = profiles["aggressive"].with_weights(**dict.fromkeys(TermSet(()).names, 0.7))
    busy = busy.with_weights(cover=defilade.Curve("frustration", ((0, 0.2), (1, 2))), traffic=0)
    profiles["busy"] = busy.with_settings(heuristic_growth_seconds=5, max_stretch=1.2)
    profiles["odd"] = busy.with_settings(variety=0.3, budget=25, belief="last_known")
    return {name: to_document(profile) for name, profile in profiles.items()}


def _lone_requests(world: defilade.TacticalMap, count: int, seed: int) -> Iterator[Request]:
    rng, ids, profiles = random.Random(seed), world.waypoint_ids, list(_profiles())
    for query in random_queries(world, count, seed):
        state = state_for(world, query, [rng.choice((0, 0, 2, 5)) for _ in query.enemies])
        zones = [defilade.Zone(rng.choice(ids), 400) for _ in range(rng.randrange(3))]
        state = replace(state, zones=zones, teammates=rng.sample(ids, rng.randrange(3)))
        goals = [ids[query.goal], *rng.sample(ids, rng.choice((0, 0, 2)))]
        barred = defilade.Restrictions(excluded=(defilade.Area(rng.choice(ids), 300),))
        yield Request(state, goals, rng.choice(profiles), None, rng.choice((None, None, barred)))


def record(source: str, count: int, seed: int) -> Recording:
    """Returns a recording. Half of its requests come from a match, and so depend on memory."""
    world = defilade.load_map(source)
    recorder = Recorder(world, source, _profiles())
    for request in _lone_requests(world, count // 2, seed):
        recorder.plan(request)
    pilots = [
        Pilot(
            ReferenceBot(), JoinOptions(name, n % 2, seed=seed + n), _RecordedRoutes(recorder, name)
        )
        for n, name in enumerate(("balanced", "cautious", "busy", "balanced"))
    ]
    match = Match(Game(world, Mode.CTF if "CTF" in world.name else Mode.TEAM, seed), pilots)
    while len(recorder.recording.requests) < count:
        match.play(0.25)
    return recorder.recording


def differences(recording: Recording) -> list[tuple[int, Answer, Answer]]:
    """Returns the index, old answer and new answer of each request whose answer has changed."""
    recorder = Recorder(defilade.load_map(recording.map), recording.map, recording.profiles)
    for request in recording.requests:
        recorder.plan(request)
    pairs = zip(recording.answers, recorder.recording.answers, strict=True)
    return [
        (index, old, new)
        for index, (old, new) in enumerate(pairs)
        if replace(old, cost=new.cost) != new
        or not math.isclose(old.cost, new.cost, rel_tol=1e-4, abs_tol=1e-4)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("record", "replay"))
    parser.add_argument("file", type=Path)
    parser.add_argument("maps", nargs="*", default=["DM-Cloisters", "CTF-Bastions"])
    parser.add_argument("--requests", type=int, default=500, help="for each map")
    options = parser.parse_args()
    if options.action == "record":
        recordings = [record(source, options.requests, 0) for source in options.maps]
        options.file.write_bytes(msgspec.msgpack.encode(recordings))
        return
    for recording in msgspec.msgpack.decode(options.file.read_bytes(), type=list[Recording]):
        changed = differences(recording)
        print(f"{recording.map}: {len(changed)} of {len(recording.requests)} answers differ.")
        for index, old, new in changed[:3]:
            print(f"Request {index}\n  was {old}\n  is  {new}")


if __name__ == "__main__":
    main()
