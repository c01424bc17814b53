"""Whether skill tells between teams of stock bots, and whether any of them gets stuck."""

import math
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments
from defilade import TacticalMap
from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.pawn import Life
from defilade.arena.rules.combat.combat_log import Death
from defilade.arena.rules.modes import Mode
from defilade.arena.stock.tactics import Activity
from defilade.ut2004.game import Vector

STUCK_SECONDS, STUCK_RADIUS = 10.0, 150.0
MATCH_SECONDS = 330.0


def play(world: TacticalMap, mode: Mode, seed: int, seconds: float = MATCH_SECONDS) -> Counter[str]:
    """Returns the counts of one 3 v 3 match. The higher skill runs from 3 to 7 with the seed.

    A bot is stuck if it stays within 150 uu for 10 s, but for the time in which it fires,
    reloads or holds a post by its orders.
    """
    game, counts, strong = Game(world, mode, seed), Counter[str](), seed % 2
    game.combat_log.is_kept = True
    for index in range(6):
        game.add_stock_bot(team=index % 2, skill=3 + seed % 5 - 2 * (index % 2 != strong))
    stays: dict[Life, tuple[Vector, float]] = {}
    for _ in range(round(seconds / TICK_SECONDS)):
        game.tick()
        for bot in game.roster.bots:
            if life := bot.pawn.life:
                spot, idle = stays.get(life, (life.body.position, 0.0))
                is_posted = game.flags and bot.parts.aware.activity in (
                    Activity.WAIT,
                    Activity.STAKE_OUT,
                )
                last_shot = life.last_shots.get(life.weapon)
                is_firing = life.trigger or (last_shot and last_shot.reloaded_at > game.time)
                idle += TICK_SECONDS * (not (is_firing or is_posted))
                if idle >= STUCK_SECONDS:
                    goal = bot.parts.legs.heading_for
                    is_at_a_lift = goal is not None and world.waypoint_kinds[goal] == "lift_center"
                    counts.update(["stuck", *["at a lift"] * is_at_a_lift])
                if math.dist(spot, life.body.position) > STUCK_RADIUS or idle >= STUCK_SECONDS:
                    spot, idle = life.body.position, 0.0
                stays[life] = spot, idle
        for death in (entry for entry in game.combat_log.entries if isinstance(entry, Death)):
            counts["deaths"] += 1
            counts["gave up"] += death.damage_type == "Engine.Suicided"
            counts["weak deaths"] += death.victim.team != strong
        game.combat_log.entries.clear()
    lead = game.team_scores[strong] - game.team_scores[1 - strong]
    counts["won" if lead > 0 else "lost" if lead < 0 else "drawn"] += 1
    counts["captures"] += sum(game.team_scores) * bool(game.flags)
    return counts


_level = cache(analyze_level)


def _play_on(name: str, maps: Path, mode: Mode, seed: int) -> Counter[str]:
    return play(_level(name, maps), mode, seed)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--matches", type=int, default=20, help="On each level.")
    options = parser.parse_args()
    columns = ("won", "drawn", "lost", "captures", "stuck", "at a lift", "gave up", "deaths")
    print(f"| Level | Mode | Share of kills | {' | '.join(columns)} |\n|---|---|---|{'---|' * 8}")
    lines = [*((name, Mode.TEAM) for name in REAL_LEVELS), ("CTF-Maul", Mode.CTF)]
    with ProcessPoolExecutor() as pool:
        for name, mode in lines:
            seeds = range(options.seed, options.seed + options.matches)
            total = sum(
                pool.map(partial(_play_on, name, options.maps, mode), seeds), Counter[str]()
            )
            cells = [f"{total['weak deaths'] / total['deaths']:.1%}", *(total[c] for c in columns)]
            print(f"| {name} | {mode} | {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
