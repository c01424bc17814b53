"""How long a first `defilade plan` takes with an empty cache and a full one, and its memory."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

import defilade
from benchmarks.common.stock_maps import machine

_RUNS = 3


def plan_once(command: list[str], cache: Path) -> tuple[float, float]:
    """Returns the command's seconds, and its peak memory in megabytes."""
    began, peak = time.perf_counter(), 0
    environment = os.environ | {"DEFILADE_CACHE": str(cache)}
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    assert process.returncode == 0
    return time.perf_counter() - began, peak / 2**20


def measure(source: str, folder: Path) -> str:
    world = defilade.load_map(source)
    if "Generated" in source:  # Loading is to be timed, and not the analysis.
        defilade.save_map(world, source := str(folder / "generated.tacmap"))
    start, enemy, goal = (world.waypoint_ids[index] for index in (0, 1, -1))
    places = ["--from", start, "--to", goal, "--enemy", enemy]
    command = [sys.executable, "-m", "defilade", "plan", source, *places]
    cold = [plan_once(command, folder / f"empty-{world.name}-{run}") for run in range(_RUNS)]
    warm = [plan_once(command, folder / "full") for _ in range(_RUNS)]
    (cold_seconds, _), (seconds, memory) = (map(median, zip(*r, strict=True)) for r in (cold, warm))
    figures = f"{seconds:.1f} s | {memory:.0f} MB | {cold_seconds:.1f} s"
    return (
        f"| {world.name} | {len(world.waypoint_ids)} | {figures} | {cold_seconds / seconds:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["DM-Cloisters", "DM-Generated-12-1"])
    maps = parser.parse_args().maps
    print(f"{machine()}.\n\n| Map | Waypoints | Full cache | Memory | Empty cache | Ratio |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        warm_up = [
            sys.executable,
            "-c",
            "import defilade; defilade.Planner('DM-Cloisters').warm_up()",
        ]
        subprocess.run(warm_up, env=os.environ | {"DEFILADE_CACHE": f"{folder}/full"}, check=True)
        for source in maps:
            print(measure(source, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
