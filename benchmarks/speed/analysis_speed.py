"""A whole `defilade analyze`, as a new process, beside one thread of bare Embree on its rays."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from embreex import mesh_construction, rtcore_scene

import defilade
from benchmarks.common.stock_maps import arguments, machine
from defilade.planner.maps.collision.geometry import Blocks
from defilade.planner.maps.sight.sight import SECOND_RAY_RISE

# The smallest map needs every import and every cached kernel, and has next to no rays.
_START_UP = "DM-Generated-2-1"
_GENERATED = ("DM-Generated-4-1", "DM-Generated-8-1", "DM-Generated-12-1")
_PROGRAM = """
import atexit, pathlib, defilade.cli
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: status.exists() and print(status.read_text()))
defilade.cli.main()
"""


def run_analyze(source: Path | str, output: Path, repeats: int) -> tuple[float, str]:
    """Returns the median seconds, and the peak memory if the system reports it."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        command = [sys.executable, "-c", _PROGRAM, "analyze", source, "-o", output]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        times.append(time.perf_counter() - began)
    peak = re.search(r"VmHWM:\s*(\d+)", printed)
    return float(np.median(times)), f"{int(peak[1]) / 1024:.0f}" if peak else "?"


def bare_embree(world: defilade.TacticalMap) -> tuple[int, float]:
    """Returns the number of rays in an analysis, and the seconds that Embree spends on them."""
    scene, points = rtcore_scene.EmbreeScene(), world.sight.points
    mesh_construction.TriangleMesh(scene, world.geometry.blocking(Blocks.SIGHT))
    scene.run(points[:1], points[:1])
    rays, seconds = 0, 0.0
    for index in range(1, len(points)):
        ways = points[:index] - points[index]
        for rise in (0, SECOND_RAY_RISE):
            starts = np.tile(points[index] + np.float32([0, 0, rise]), (len(ways), 1))
            began = time.perf_counter()
            struck = scene.run(starts, ways, dists=1.0, query="OCCLUDED")
            rays, seconds = rays + len(ways), seconds + time.perf_counter() - began
            ways = ways[struck >= 0]
    return rays, seconds


def main() -> None:
    maps = arguments(__doc__).parse_args().maps
    roughinery = maps / "DM-1on1-Roughinery-FPS" / "DM-1on1-Roughinery-FPS.ut2"
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "map.tacmap"
        run_analyze(roughinery, output, 1)  # Fills the kernel cache.
        start_up, _ = run_analyze(_START_UP, output, 5)
        print(f"{machine()}. Start-up takes {start_up:.2f} s.\n")
        print("| Map | Waypoints | Rays, millions | Embree, s | `analyze` less start-up, s", end="")
        print(" | Ratio | ns a ray | Peak MB |\n|---|---|---|---|---|---|---|---|")
        for source in (roughinery, *_GENERATED):
            seconds, peak = run_analyze(source, output, 1 if source in _GENERATED[1:] else 5)
            world, own = defilade.load_map(output), seconds - start_up
            rays, embree = bare_embree(world)
            cells = [world.name, len(world.waypoint_ids), f"{rays / 1e6:.1f}", f"{embree:.2f}"]
            cells += [f"{own:.2f}", f"{own / embree:.2f}", f"{own / rays * 1e9:.0f}", peak]
            print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
