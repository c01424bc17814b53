"""How many random trips the follower completes with physics, in twice the plan's time."""

import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments
from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.in_process import Match
from defilade.arena.ports.level_export import item_block, mover_block, waypoint_block
from defilade.arena.ports.timing import USUAL_TIMING, Timing
from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.level import LevelReader
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes


class Conditions(NamedTuple):
    timing: Timing = USUAL_TIMING
    knows_geometry: bool = True
    """False when the planner has the handshake alone. The arena has the geometry either way."""


CONDITIONS = {
    "One tick late": Conditions(),
    "Three ticks late": Conditions(Timing(delay_ticks=3)),
    "No UPD": Conditions(Timing(sends_updates=False)),
    "Handshake alone": Conditions(knows_geometry=False),
    "Game speed 4": Conditions(Timing(delay_ticks=3, update_ticks=3)),
}


class Passenger(Bot):
    goal = None

    def think(self) -> None:
        if self.goal:
            self.go_to(self.goal)


class Trip(NamedTuple):
    start: str
    goal: str
    is_completed: bool
    seconds: float


def from_handshake(world: defilade.TacticalMap) -> defilade.TacticalMap:
    """Returns the map as it would be made through a server: a graph and sight, but no geometry."""
    world = world.without_shortcuts
    level, graph = LevelReader(), world.graph
    for message in (*waypoint_block(graph), *mover_block(graph), *item_block(graph)):
        level.take(message)
    scores = {name: world.scores[name] for name in ("visibility", "cover_time")}
    link_scores = {"visibility": world.link_scores["visibility"]}
    return replace(
        world, graph=level.graph(), geometry=None, scores=scores, link_scores=link_scores
    )


def make_trip(
    world: defilade.TacticalMap,
    planner: defilade.Planner,
    start: str,
    goal: str,
    timing: Timing = USUAL_TIMING,
) -> Trip:
    """Plays one trip from a standstill, with a new bot that has not learned of any bad link."""
    bot = Passenger()
    planned = planner.plan(defilade.BotState(start), [goal])
    pilot = Pilot(bot, JoinOptions("passenger"), LocalRoutes(planner))
    match = Match(Game(world), [pilot], timing)
    (pawn,) = match.game.pawns
    planner.forget(pawn.id)
    life, bot.goal = match.game.spawn(pawn, world.position_of(start)), goal
    while (
        match.game.time <= 2 * planned.seconds
        and pawn.life is life
        and not pilot.navigator.has_arrived
    ):
        match.play(TICK_SECONDS)
    return Trip(start, goal, pilot.navigator.has_arrived and pawn.life is life, match.game.time)


def trips(
    world: defilade.TacticalMap, count: int, seed: int, conditions: Conditions | None = None
) -> list[Trip]:
    """Plays trips between random waypoints, except pads and teleporters, where no bot can stand."""
    timing, knows_geometry = conditions or Conditions()
    planner = defilade.Planner(world if knows_geometry else from_handshake(world), "shortest")
    rng, results = random.Random(seed), []
    ids = [
        waypoint_id
        for waypoint_id, waypoint in zip(world.waypoint_ids, world.graph.waypoints, strict=True)
        if waypoint.kind not in ("teleporter", "jump_pad")
    ]
    while len(results) < count:
        start, goal = rng.sample(ids, 2)
        if np.isfinite(world.travel_seconds(start, goal)):
            results.append(make_trip(world, planner, start, goal, timing))
    return results


def main() -> None:
    options = arguments(__doc__).parse_args()
    print(f"| Level | {' | '.join(CONDITIONS)} |\n|---|{'---|' * len(CONDITIONS)}")
    worlds = [analyze_level(name, options.maps) for name in REAL_LEVELS]
    for world in (*worlds, *map(defilade.load_map, ("DM-Cloisters", "CTF-Bastions"))):
        shares = (
            np.mean([trip.is_completed for trip in trips(world, options.queries, options.seed, c)])
            for c in CONDITIONS.values()
        )
        print(f"| {world.name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
