"""What a step and a reset cost, beside the same game time in a match, and whether memory grows."""

import gc
import time

import numpy as np
import psutil

import defilade
from benchmarks.common.real_levels import analyze_level
from benchmarks.common.stock_maps import arguments
from defilade.arena.rules.modes import Mode
from defilade.env import ParallelArena
from defilade.experiments.play.in_arena import play_in_arena
from defilade.experiments.schedule.contender import Contender
from defilade.experiments.schedule.match_spec import MatchMap, MatchSpec, Rules
from defilade.experiments.user_code.bots import REFERENCE, STOCK

MINUTES, SEEDS = 1.0, range(6)


def match_seconds(match_map: MatchMap, mode: Mode, blue: str, seed: int) -> float:
    profile = defilade.load_profile("balanced")
    sides = Contender(profile), Contender(profile, STOCK if blue == "stock" else REFERENCE)
    began = time.process_time()
    assert play_in_arena(MatchSpec(match_map, Rules(mode, minutes=MINUTES), sides, seed, 0)).sides
    return time.process_time() - began


def simulation_seconds(world: defilade.TacticalMap, mode: Mode, blue: str, seed: int) -> float:
    size, began = 1 if mode is Mode.DUEL else 3, time.process_time()
    game = defilade.Simulation(
        world, ["reference"] * size, [blue] * size, mode=mode, minutes=MINUTES, seed=seed
    )
    while not game.is_over:
        game.step()
    return time.process_time() - began


def episode_seconds(env: ParallelArena, seed: int) -> tuple[float, float, int]:
    """Returns the seconds of the reset and of all the random steps, and their count."""
    for agent in env.possible_agents:
        env.action_space(agent).seed(seed)
    began = time.process_time()
    _, infos = env.reset(seed=seed)
    reset, stepping, steps = time.process_time() - began, 0.0, 0
    while env.agents:
        actions = {a: env.action_space(a).sample(infos[a]["action_mask"]) for a in env.agents}
        began = time.process_time()
        *_, infos = env.step(actions)
        stepping, steps = stepping + time.process_time() - began, steps + 1
    return reset, stepping, steps


def row(match_map: MatchMap, mode: Mode, blue: str) -> str:
    world, size = match_map.world, 1 if mode is Mode.DUEL else 3
    others = ["learner" if blue == "reference" else blue] * size
    env = ParallelArena(world, blue=others, mode=mode, minutes=MINUTES)
    times = [
        (
            match_seconds(match_map, mode, blue, seed),
            simulation_seconds(world, mode, blue, seed),
            *episode_seconds(env, seed),
        )
        for seed in (0, *SEEDS)
    ]
    match, simulation, reset, stepping, steps = np.mean(times[1:], axis=0)  # The first warms up.
    figures = simulation / match, (reset + stepping) / match, reset / (stepping / steps)
    cells = [f"{figure:.2f}" for figure in figures] + [f"{1000 * stepping / steps:.1f}"]
    return f"| {world.name} | {mode}, against {others[0]} | {' | '.join(cells)} |"


def megabytes_by_episode(count: int) -> dict[int, float]:
    env, sizes = ParallelArena(mode="duel", blue=["stock"], minutes=0.1), {}
    for episode in range(1, count + 1):
        episode_seconds(env, episode)
        if episode % (count // 5) == 0:
            gc.collect()
            sizes[episode] = psutil.Process().memory_info().rss / 2**20
    return sizes


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--episodes", type=int, default=1000, help="for the growth of memory")
    options = parser.parse_args()
    print("| Map | Game | Simulation | Environment | Reset, in steps | A step, ms |")
    print(f"|{'---|' * 6}")
    for world in (defilade.load_map("DM-Cloisters"), analyze_level("DM-Antalus", options.maps)):
        for mode, blue in ((Mode.DUEL, "stock"), (Mode.TEAM, "reference")):
            print(row(MatchMap.load(world), mode, blue), flush=True)
    for episode, size in megabytes_by_episode(options.episodes).items():
        print(f"After {episode} episodes: {size:.1f} MiB")


if __name__ == "__main__":
    main()
