"""How much of a carrier's way home its escort is near it, and in sight of it."""

import math
from collections import Counter

import defilade
from benchmarks.common.real_levels import analyze_level
from benchmarks.common.stock_maps import arguments
from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.in_process import Match
from defilade.arena.rules.modes import Mode
from defilade.bridge.gamebots.messages import Bumped
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes

NEAR = 600.0


class Carrier(defilade.Bot):
    def think(self) -> None:
        self.shared["carrier"] = self.id
        ours, theirs = (self.flags[team] for team in (0, 1))
        self.go_to(ours.home if self.has_flag else theirs.position or theirs.home)


class Escort(defilade.Bot):
    def think(self) -> None:
        self.follow(self.shared["carrier"])


def escorted(
    world: defilade.TacticalMap, seed: int, seconds: float, *, shares_planner: bool = True
) -> Counter[str]:
    """Returns the ticks in which the carrier ran home, with its escort `near` and `in sight`.

    There is no enemy. With one planner the two begin at random starts. With a planner each, the
    escort has only its eyes, so it begins behind the carrier.
    """
    game, counts = Game(world, Mode.CTF, seed), Counter[str]()
    entry, planner = JoinOptions("", 0, shared={}), defilade.Planner(world)
    escorts_planner = planner if shares_planner else defilade.Planner(world)
    pilots = [
        Pilot(Carrier(), entry, LocalRoutes(planner)),
        Pilot(Escort(), entry, LocalRoutes(escorts_planner)),
    ]
    pilots[0].watcher = lambda event: counts.update(["bumps"] * isinstance(event, Bumped))
    match = Match(game, pilots)
    if not shares_planner:
        start = game.lives[0].body.position
        match.play(0.7)
        game.spawn(game.pawns[1], start).face(game.lives[0].yaw, 0.0)
    for _ in range(round(seconds / TICK_SECONDS)):
        match.tick()
        carrier, escort = (pawn.life for pawn in game.pawns)
        if carrier and game.flags[1].holder is carrier:
            counts["ticks"] += 1
            if escort:
                counts["near"] += math.dist(carrier.body.position, escort.body.position) <= NEAR
                counts["in sight"] += game.space.sees(carrier, escort)
    counts["captures"] = game.team_scores[0]
    return counts


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--matches", type=int, default=20, help="of two minutes, on each map")
    options = parser.parse_args()
    print("| Map | Planners | Near | In sight | Captures | Bumps |\n|---|---|---|---|---|---|")
    for world in (analyze_level("CTF-Maul", options.maps), defilade.load_map("CTF-Bastions")):
        for is_shared in (True, False):
            seeds = range(options.seed, options.seed + options.matches)
            runs = (escorted(world, seed, 120, shares_planner=is_shared) for seed in seeds)
            total = sum(runs, Counter[str]())
            cells = [f"{total[key] / total['ticks']:.0%}" for key in ("near", "in sight")]
            cells += [str(total[key]) for key in ("captures", "bumps")]
            planners = "one" if is_shared else "one each"
            print(f"| {world.name} | {planners} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
