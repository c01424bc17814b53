"""How many random trips the follower completes with physics, in twice the plan's time."""

import random

import numpy as np

import defilade
from arena.game import TICK_SECONDS, Game
from arena.in_process import Match
from benchmarks.stock_maps import arguments
from bridge.bot import Bot
from bridge.pilot import Entry, Pilot
from bridge.route_source import LocalRoutes


class Passenger(Bot):
    goal = None

    def think(self) -> None:
        if self.goal:
            self.go_to(self.goal)


def make_trip(planner: defilade.Planner, start: str, goal: str) -> tuple[bool, defilade.Route]:
    """From a standstill, as a new bot in a new game, so that it has learned of no bad link."""
    world, bot = planner.world, Passenger()
    planned = planner.plan(defilade.BotState(start), [goal])
    pilot = Pilot(bot, Entry("passenger"), LocalRoutes(planner))
    match = Match(Game(world), [pilot])
    (pawn,) = match.game.pawns
    planner.forget(pawn.id)
    life, bot.goal = match.game.spawn(pawn, world.position_of(start)), goal
    while (
        match.game.time <= 2 * planned.seconds
        and pawn.life is life
        and not pilot.navigator.has_arrived
    ):
        match.play(TICK_SECONDS)
    return pilot.navigator.has_arrived and pawn.life is life, planned


def trips(world: defilade.TacticalMap, count: int, seed: int) -> list[tuple[bool, defilade.Route]]:
    """Between waypoints that a route joins, but not pads or teleporters, where nobody can stand."""
    planner, dice, results = defilade.Planner(world, "shortest"), random.Random(seed), []
    kinds = ("teleporter", "jump_pad")
    ids = [
        i
        for i, w in zip(world.waypoint_ids, world.graph.waypoints, strict=True)
        if w.kind not in kinds
    ]
    while len(results) < count:
        start, goal = dice.sample(ids, 2)
        if np.isfinite(world.travel_seconds(start, goal)):
            results.append(make_trip(planner, start, goal))
    return results


def main() -> None:
    options = arguments(__doc__).parse_args()
    roughinery = next((options.maps / "DM-1on1-Roughinery-FPS").glob("*.ut2"))
    print("| Map | Completed | Of those by lift |\n|---|---|---|")
    for world in (
        defilade.analyze(roughinery),
        *map(defilade.load_map, ("DM-Cloisters", "CTF-Bastions")),
    ):
        results = trips(world, options.queries, options.seed)
        by_lift = [
            done for done, route in results if any(step.move == "lift" for step in route.steps)
        ]
        share = np.mean([done for done, _ in results])
        print(f"| {world.name} | {share:.1%} | {sum(by_lift)} of {len(by_lift)} |")


if __name__ == "__main__":
    main()
