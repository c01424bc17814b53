"""How many trips six bots finish, in twice the planned time, while their bodies block."""

import math
import random
from collections import Counter

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.bridge.gamebots.messages import Bumped
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.planner.maps.network import regions

BOTS = 6


class Traveller(defilade.Bot):
    """Sets off again as soon as a trip ends. A trip fails by a death, or by taking too long."""

    def __init__(self, planner: defilade.Planner, goals: list[str], counts: Counter[str]) -> None:
        self._planner, self._places, self._counts = planner, goals, counts
        self._deadline = math.inf

    def think(self) -> None:
        if self.goals and not (self.has_arrived or self.time > self._deadline):
            return
        if self.goals:
            self._counts["finished" if self.has_arrived else "failed"] += 1
        goal = self.random.choice(
            [p for p in self._places if p not in (self.waypoint, *self.goals)]
        )
        route = self._planner.plan(defilade.BotState(self.position), [goal])
        self._deadline = self.time + 2 * route.seconds + 0.25  # It learns of arriving a batch late.
        self.go_to(goal)

    def on_death(self, killer: str | None) -> None:
        self._counts["failed"] += 1
        self.stop()


def crowded_trips(world: defilade.TacticalMap, count: int, seed: int) -> Counter[str]:
    """Returns the trips that were `finished` and `failed`, and the `bumps` on the way."""
    planner, counts, rng = defilade.Planner(world, "shortest"), Counter[str](), random.Random(seed)
    is_connected = regions(world.network) == 0
    goals = [
        world.waypoint_ids[index]
        for index, waypoint in enumerate(world.graph.as_in_game.waypoints)
        if is_connected[index] and waypoint.kind not in ("teleporter", "jump_pad")
    ]
    pilots = [
        Pilot(
            Traveller(planner, goals, counts),
            JoinOptions(f"t{index}", index % 2, seed=rng.getrandbits(32)),
            LocalRoutes(planner),
        )
        for index in range(BOTS)
    ]
    for pilot in pilots:
        pilot.watcher = lambda event: counts.update(["bumps"] * isinstance(event, Bumped))
    match = Match(Game(world, seed=seed), pilots)
    while counts["finished"] + counts["failed"] < count:
        match.play(1)
    return counts


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--trips", type=int, default=1000, help="On each level.")
    options = parser.parse_args()
    print("| Level | Trips | Finished | Bumps |\n|---|---|---|---|")
    for name in REAL_LEVELS:
        counts = crowded_trips(analyze_level(name, options.maps), options.trips, options.seed)
        trips = counts["finished"] + counts["failed"]
        print(
            f"| {name} | {trips} | {counts['finished'] / trips:.1%} | {counts['bumps']} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
