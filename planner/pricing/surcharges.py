"""What a link costs apart from the terms: restrictions, a failure on it, and `variety`."""

import numpy as np

from planner.arrays import Floats
from planner.compiled import fill, inlined, subroutine
from planner.failed_links import FAILED_LINK_COST_SECONDS
from planner.memory.scene import Scene


@inlined
def has_obstacles(scene: Scene) -> bool:
    """Returns whether the bot may be unable to take the map's quickest routes."""
    return scene.request.header.has_barriers or scene.summary.failed_link_count > 0


@subroutine
def set_surcharges(scene: Scene, variety: float, surcharges: Floats) -> None:
    fill(surcharges, 0)
    if variety > 0:  # The noise only adds, so that the heuristic stays admissible.
        for link, seconds in enumerate(scene.world.network.seconds):
            surcharges[link] = variety * seconds * _noise(scene.summary.seed, link)
    if scene.request.header.has_barriers:
        for link in range(len(surcharges)):
            surcharges[link] += scene.request.barrier_costs[link]
    for link in scene.failed_links[: scene.summary.failed_link_count]:
        surcharges[link] += FAILED_LINK_COST_SECONDS


@inlined
def _noise(seed: int, link: int) -> float:
    """Returns a number from 0 to 1, by the finaliser of SplitMix64."""
    bits = np.uint64(seed) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(link)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.float64(bits >> np.uint64(40)) / 2.0**24
