"""How long the default profile's routes are, how much of them enemies see, and where they end.

Sight is judged apart from the planner's tables: by the engine's own matrix on the stock maps, and
by rays on the real levels.
"""

import math
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments, random_queries, stock_maps
from benchmarks.routes.out_of_sight import Judge
from defilade import BotState

_RAY_STEP = 50.0
_SPOT_RANGE = 400.0
BOTS = {
    "plain": BotState(""),
    "just spawned": BotState("", weapon="AssaultRifle", ammo=100),
    "hurt": BotState("", health=25, weapon="AssaultRifle", ammo=100),
}
HIDERS = {
    "25 health": BotState("", health=25),
    "25 health, arrive": BotState("", health=25, intent="arrive"),
    "escape": BotState("", intent="escape"),
}


class RayJudge:
    def __init__(self, world: defilade.TacticalMap) -> None:
        self._world = world

    def in_view_and_length(self, route: defilade.Route, enemies: list) -> np.ndarray:
        totals = np.zeros(2)
        for before, step in pairwise(route.steps):
            length = math.dist(before.position, step.position)
            if step.move != "teleport" and length:
                count = math.ceil(length / _RAY_STEP)
                marks = np.linspace(before.position, step.position, 2 * count + 1)[1::2].tolist()
                seen = [any(self._world.can_see(enemy, at) for enemy in enemies) for at in marks]
                totals += length * np.mean(seen), length
        return totals


def judged_maps(maps: Path) -> Iterator[tuple[defilade.TacticalMap, Judge | RayJudge]]:
    for world in stock_maps(maps):
        yield world, Judge(maps / world.name)
    for name in REAL_LEVELS:
        yield (world := analyze_level(name, maps)), RayJudge(world)


def stretch(planner: defilade.Planner, bot: BotState, queries: list) -> tuple[float, float]:
    """Returns the ratio of travel time to the quickest time, in total and for the worst trip."""
    ids, seconds = planner.world.waypoint_ids, []
    for start, goal, _ in queries:
        state = replace(bot, position=ids[start])
        routes = [planner.plan(state, [ids[goal]], profile=p) for p in (None, "shortest")]
        if routes[1].seconds:
            seconds.append([route.seconds for route in routes])
    own, quickest = np.transpose(seconds)
    return own.sum() / quickest.sum(), (own / quickest).max()


def in_view(planner: defilade.Planner, judge, bot: BotState, queries: list) -> np.ndarray:
    """Returns the length in three enemies' view of the routes, and of the shortest routes."""
    world, totals = planner.world, np.zeros(2)
    for start, goal, watchers in queries:
        enemies = [world.position_of(world.waypoint_ids[enemy]) for enemy in watchers]
        state = replace(bot, position=world.waypoint_ids[start], enemies=enemies)
        for column, profile in enumerate((None, "shortest")):
            route = planner.plan(state, [world.waypoint_ids[goal]], profile=profile)
            totals[column] += judge.in_view_and_length(route, enemies)[0]
    return totals


def endings(planner: defilade.Planner, queries: list, seed: int) -> tuple[float, float]:
    """Returns the share of routes to random spots that are `found`, and their widest miss."""
    world, rng, misses = planner.world, random.Random(seed), []
    for start, goal, _ in queries:
        x, y, z = world.position_of(world.waypoint_ids[goal])
        spot = (*(at + rng.uniform(-_SPOT_RANGE, _SPOT_RANGE) for at in (x, y)), z)
        route = planner.plan(BotState(world.waypoint_ids[start]), [spot])
        if route.found:
            misses.append(math.dist(route.steps[-1].position, spot))
    return len(misses) / len(queries), max(misses, default=0.0)


def main() -> None:
    parser = arguments(__doc__, queries=300)
    parser.add_argument("--profile", default="balanced")
    options = parser.parse_args()
    calm = BOTS | {"escape": replace(BOTS["just spawned"], intent="escape")}
    titles = [*(f"Time: {name}" for name in calm), *(f"In view: {name}" for name in HIDERS)]
    print(f"| Map | {' | '.join(titles)} | Spots found | Widest miss |")
    print("|---" * (len(titles) + 3) + "|")
    seen = []
    for world, judge in judged_maps(options.maps):
        planner = defilade.Planner(world, options.profile)
        queries = random_queries(world, options.queries, options.seed)
        cells = ["{:.2f} ({:.2f})".format(*stretch(planner, bot, queries)) for bot in calm.values()]
        seen.append([in_view(planner, judge, bot, queries) for bot in HIDERS.values()])
        cells += [f"{own / shortest:.2f}" for own, shortest in seen[-1]]
        cells.append("{:.0%} | {:.0f} uu".format(*endings(planner, queries, options.seed)))
        print(f"| {world.name} | {' | '.join(cells)} |", flush=True)
    shares = (f"{own / shortest:.2f}" for own, shortest in np.sum(seen, axis=0))
    print(f"| All {'| ' * len(calm)}| {' | '.join(shares)} | | |")


if __name__ == "__main__":
    main()
