"""How often a bot reaches a random spot off the graph, and so takes a flag that lies there."""

import math
import random
from collections.abc import Iterator

import numpy as np

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments
from benchmarks.routes.follower_trips import Passenger
from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.planner.maps.collision.rays import cast
from defilade.planner.maps.collision.walking import deepest_fall
from defilade.planner.maps.links.harm import pain_on_run
from defilade.planner.maps.links.triggers import touches, trigger_waypoints
from defilade.planner.maps.network import regions
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector

_FARTHEST, _NEAR_ENOUGH = 500.0, 50.0
_FOOTING = ("path", "item", "start", "jump_spot", "flag_base")


def random_spots(world: defilade.TacticalMap, seed: int) -> Iterator[tuple[str, Vector]]:
    """Yields a start, and a spot with room to stand that is a level run from some waypoint."""
    rng, graph = random.Random(seed), world.graph
    is_usable = (regions(world.network) == 0) & [w.kind in _FOOTING for w in graph.waypoints]
    usable, triggers = np.flatnonzero(is_usable).tolist(), world.positions[trigger_waypoints(graph)]
    while True:
        start, beside = rng.sample(usable, 2)
        origin = world.position_of(graph.waypoints[beside].position)
        heading, reach = rng.uniform(0, 2 * math.pi), rng.uniform(0, _FARTHEST)
        x, y = origin[0] + reach * math.cos(heading), origin[1] + reach * math.sin(heading)
        top = origin[2] + 100
        floor = top - 400 * cast(world.solids, (x, y, top), (x, y, top - 400), False)[0]
        spot = (float(x), float(y), float(floor + BODY_HALF_HEIGHT))
        is_run = deepest_fall(world.solids, origin, spot, BODY_RADIUS) == 0
        run = np.array([origin]), np.array([spot])
        is_safe = not pain_on_run(world.hazards, origin, spot) and not any(
            touches(trigger, *run)[0] for trigger in triggers
        )
        if floor > top - 400 and is_run and is_safe:
            yield graph.ids[start], spot


def fetch_flag(world, planner: defilade.Planner, start: str, spot: Vector) -> tuple[bool, bool]:
    """Returns whether the bot came within 50 uu of the spot, and whether it took the flag."""
    planned = planner.plan(defilade.BotState(start), [spot], exact=True)
    bot, game = Passenger(), Game(world, Mode.CTF)
    match = Match(game, [Pilot(bot, JoinOptions("runner", 0), LocalRoutes(planner))])
    planner.forget(game.pawns[0].id)
    life, bot.goal = game.spawn(game.pawns[0], world.position_of(start)), spot
    flag = game.flags[1]
    flag.position, flag.returns_at = spot, 1e9
    has_reached = has_flag = False
    while game.time < 2 * planned.seconds + 2 and not (has_reached and has_flag):
        match.play(TICK_SECONDS)
        has_reached |= math.dist(life.body.position, spot) <= _NEAR_ENOUGH
        has_flag |= flag.holder is life
    return has_reached, has_flag


def main() -> None:
    options = arguments(__doc__).parse_args()
    print("| Level | Reached | Flag taken |\n|---|---|---|")
    for name in REAL_LEVELS:
        world = analyze_level(name, options.maps)
        planner, spots = defilade.Planner(world, "shortest"), random_spots(world, options.seed)
        results = [fetch_flag(world, planner, *next(spots)) for _ in range(options.queries)]
        reached, taken = np.mean(results, axis=0)
        print(f"| {name} | {reached:.1%} | {taken:.1%} |", flush=True)


if __name__ == "__main__":
    main()
