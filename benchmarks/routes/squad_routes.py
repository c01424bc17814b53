"""How far three bots from one start spread, how nearly they arrive together, and the cost."""

import math
import random
from collections.abc import Sequence
from functools import partial
from itertools import chain, combinations, pairwise
from typing import NamedTuple

import numpy as np

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments, stock_maps
from benchmarks.common.timing import microseconds
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.planner.maps.network import regions
from defilade.planner.places.staying import has_footing
from defilade.ut2004.game import RUN_SPEED, Vector, between

SIZE, LEAST_SECONDS, BEFORE_ARRIVAL_SECONDS, APART_DEGREES = 3, 8.0, 3.0, 60.0
TOGETHER_SECONDS = 2.0
_AT_THE_GOAL = 150.0  # Only one body fits on the goal itself.


class Trip(NamedTuple):
    start: str
    goal: str


class Member(defilade.Bot):
    def __init__(self, goal: str) -> None:
        self._goal, self.arrived_at = goal, math.inf

    def think(self) -> None:
        self.go_to(self._goal, squad="all")
        is_there = math.dist(self.position, self.world.position_of(self._goal)) < _AT_THE_GOAL
        if is_there and self.world.can_see(self.position, self._goal):
            self.arrived_at = min(self.arrived_at, self.time)


def long_trips(world: defilade.TacticalMap, count: int, seed: int) -> list[Trip]:
    is_usable = (regions(world.network) == 0) & has_footing(world)
    pairs = np.argwhere((world.travel_table > LEAST_SECONDS) & is_usable & is_usable[:, None])
    chosen = random.Random(seed).choices(pairs.tolist(), k=count) if len(pairs) else []
    return [Trip(world.waypoint_ids[start], world.waypoint_ids[goal]) for start, goal in chosen]


def repeats(routes: Sequence[defilade.Route]) -> tuple[int, int]:
    """Returns how many of the links that the bots run are repeats, and how many they run."""
    links = [link for route in routes for link in pairwise(route.waypoints)]
    return len(links) - len(set(links)), len(links)


def widest_angle(routes: Sequence[defilade.Route]) -> float:
    """Returns the degrees between the two bots that are farthest apart, seen from the goal."""
    x, y, _ = routes[0].steps[-1].position
    places = map(_place_before_arrival, routes)
    bearings = [math.degrees(math.atan2(place[1] - y, place[0] - x)) for place in places]
    return max(abs(math.remainder(a - b, 360)) for a, b in combinations(bearings, 2))


def _place_before_arrival(route: defilade.Route) -> Vector:
    left = BEFORE_ARRIVAL_SECONDS * RUN_SPEED
    for before, step in reversed(list(pairwise(route.steps))):
        length = 0 if step.move == "teleport" else math.dist(before.position, step.position)
        if length > left:
            return between(step.position, before.position, left / length)
        left -= length
    return route.steps[0].position


def arrival_gap(world: defilade.TacticalMap, trip: Trip, seed: int) -> float:
    """Returns the seconds between the first and the last real arrival, in the arena.

    Bodies block, so the bots start on the start and the two waypoints that are nearest to it.
    """
    planner, bots = defilade.Planner(world), [Member(trip.goal) for _ in range(SIZE)]
    game, starts = Game(world, seed=seed), list[Vector]()
    is_usable = has_footing(world) & np.isfinite(world.seconds_to(trip.goal))
    for index in np.argsort(np.where(is_usable, world.seconds_from(trip.start), np.inf)):
        spot = world.graph.waypoints[index].position
        if len(starts) < SIZE and all(math.dist(spot, other) > 60 for other in starts):
            starts.append(spot)
    entries = [JoinOptions(f"m{n}", 0, start=start) for n, start in enumerate(starts)]
    match = Match(
        game, [Pilot(*each, LocalRoutes(planner)) for each in zip(bots, entries, strict=True)]
    )
    limit = 3 * world.travel_seconds(*trip) + 10
    while game.time < limit and any(bot.arrived_at == math.inf for bot in bots):
        match.play(0.5)
    times = [bot.arrived_at for bot in bots]
    return math.inf if math.inf in times else max(times) - min(times)


def measure(world: defilade.TacticalMap, trips: list[Trip], played: int) -> list[float]:
    planner = defilade.Planner(world)
    planner.warm_up()
    methods = {
        "one": lambda trip: partial(planner.plan, defilade.BotState(trip.start), [trip.goal]),
        "squad": lambda trip: partial(
            planner.plan_squad, [defilade.BotState(trip.start)] * SIZE, [trip.goal]
        ),
    }
    squads = [methods["squad"](trip)() for trip in trips]
    repeated, run = np.sum([repeats(routes) for routes in squads], axis=0)
    times = microseconds(methods, trips)
    gaps = [arrival_gap(world, trip, seed) for seed, trip in enumerate(trips[:played])]
    return [
        repeated / run,
        np.mean([widest_angle(routes) > APART_DEGREES for routes in squads]),
        np.mean([gap <= TOGETHER_SECONDS for gap in gaps]),
        max(np.ptp([route.delay + route.seconds for route in routes]) for routes in squads),
        np.mean([s[0].delay + s[0].seconds for s in squads])
        / np.mean([world.travel_seconds(*trip) for trip in trips]),
        times["squad"].mean() / times["one"].mean(),
    ]


def main() -> None:
    parser = arguments(__doc__, queries=200)
    parser.add_argument("--played", type=int, default=40, help="trips a map in the arena")
    options = parser.parse_args()
    titles = "Repeats | Two sides | Arrive together | Widest planned gap | Time | Cost in plans"
    print(f"| Map | {titles} |\n|---|{'---|' * 6}")
    real = (analyze_level(name, options.maps) for name in REAL_LEVELS)
    for world in chain(stock_maps(options.maps), real):
        if trips := long_trips(world, options.queries, options.seed):
            figures = measure(world, trips, options.played)
            cells = [f"{n:.0%}" for n in figures[:3]] + [f"{n:.2f}" for n in figures[3:]]
            name = f"{world.name}{' (level)' if world.geometry else ''}"
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
