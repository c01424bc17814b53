"""What a replay weighs, what recording costs, and whether a live view's memory stays flat."""

import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import defilade
from benchmarks.common.real_levels import analyze_level
from benchmarks.common.stock_maps import arguments
from defilade.arena.game import Game
from defilade.arena.in_process import Match
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.route_source import LocalRoutes
from defilade.experiments.play.in_arena import play_in_arena
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.planner.planner import MapPlanner
from defilade.viewer.pages import write_replay
from defilade.viewer.recorders.bots_watcher import BotsWatcher
from defilade.viewer.streams import LiveStream

LEVELS = ("DM-1on1-Serpentine", "CTF-Maul")
SEEDS = 3


def recording_cost(world: defilade.TacticalMap) -> tuple[float, float]:
    """Returns the share of the speed that recording takes, and the largest replay's megabytes."""
    sides = tuple(Contender(defilade.load_profile(name)) for name in ("balanced", "shortest"))
    first = MatchSpec(MatchMap.load(world), Rules(minutes=0.2), sides, 0, 0, True)
    play_in_arena(first)
    seconds, sizes = {False: 0.0, True: 0.0}, []
    for seed in range(SEEDS):
        for records in (False, True)[:: (-1) ** seed]:
            began = time.process_time()
            result = play_in_arena(first._replace(rules=Rules(), seed=seed, records_replay=records))
            seconds[records] += time.process_time() - began
            with TemporaryDirectory() as folder:
                write_replay(world, result.recording, path := Path(folder, "replay.html"))
                sizes.append(path.stat().st_size / 1e6)
    return 1 - seconds[False] / seconds[True], max(sizes)


def live_megabytes(world: defilade.TacticalMap, minutes: int) -> list[float]:
    """Returns the memory that has been added after each ten minutes of a 3 v 3 game."""
    watcher = BotsWatcher(LiveStream(), "the arena")
    planner = MapPlanner(world, watcher=watcher)
    entries = [JoinOptions(f"Bot-{number}", number % 2, seed=number) for number in range(6)]
    pilots = [Pilot(defilade.ReferenceBot(), entry, LocalRoutes(planner)) for entry in entries]
    watcher.watch(pilots)
    match = Match(Game(world), pilots)
    match.play(10)
    tracemalloc.start()
    sizes = []
    for _ in range(minutes // 10):
        match.play(600)
        sizes.append(tracemalloc.get_traced_memory()[0] / 1e6)
    return sizes


def main() -> None:
    maps = arguments(__doc__).parse_args().maps
    for world in (defilade.load_map("DM-Cloisters"), *(analyze_level(n, maps) for n in LEVELS)):
        cost, megabytes = recording_cost(world)
        print(f"{world.name}: recording takes {cost:.0%} of the speed, a replay {megabytes:.1f} MB")
    sizes = live_megabytes(defilade.load_map("DM-Cloisters"), 60)
    print("A live view, each ten minutes:", ", ".join(f"{size:.1f}" for size in sizes), "MB")


if __name__ == "__main__":
    main()
