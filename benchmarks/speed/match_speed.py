"""How much faster than real time an in-process 3 v 3 match with physics runs, on one core."""

import time

import numpy as np

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments, machine
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.ut2004.game import GAME_SECONDS_PER_REAL_SECOND

_REAL_SECONDS = 300


def new_match(world: defilade.TacticalMap, mode: Mode, seed: int, count: int = 6) -> Match:
    planner = defilade.Planner(world)
    pilots = [
        Pilot(
            ReferenceBot(defends=n > 3),
            JoinOptions(f"bot-{n}", n % 2, seed=10 * seed + n),
            LocalRoutes(planner),
        )
        for n in range(count)
    ]
    return Match(Game(world, mode, seed), pilots)


def main() -> None:
    options = arguments(__doc__).parse_args()
    print(f"{machine()}.\n\n| Map | Times real time | Deaths | Pickups |\n|---|---|---|---|")
    speeds = []
    for world in (analyze_level(name, options.maps) for name in REAL_LEVELS):
        defilade.Planner(world).warm_up()
        new_match(world, Mode.TEAM, 99).play(5)
        times = []
        for _ in range(3):  # One seed gives one match, so only the machine's noise differs.
            began = time.perf_counter()
            match = new_match(world, Mode.TEAM, options.seed)
            match.play(_REAL_SECONDS * GAME_SECONDS_PER_REAL_SECOND)
            times.append(time.perf_counter() - began)
        speeds.append(_REAL_SECONDS / np.median(times))
        tally = match.game.tally
        print(f"| {world.name} | {speeds[-1]:.0f} | {tally['deaths']} | {tally['pickups']} |")
    print(f"| Median | {np.median(speeds):.0f} | | |")


if __name__ == "__main__":
    main()
