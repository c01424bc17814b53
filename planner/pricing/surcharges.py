"""What a link costs whatever the weights: for restrictions, failures, dangers and `variety`."""

import numpy as np

from defilade.base.arrays import Floats
from defilade.base.compiled import fill, inlined, subroutine
from defilade.planner.maps.path import Path
from defilade.planner.memory.failed_links import FAILED_LINK_COST_SECONDS
from defilade.planner.memory.scene import Scene
from defilade.planner.request.restrictions import TRESPASS_WEIGHT


@inlined
def has_obstacles(scene: Scene) -> bool:
    """Returns whether the bot may be unable to take the map's quickest routes."""
    is_hindered = scene.request.header.has_barriers or scene.summary.failed_link_count > 0
    can_be_hurt = scene.world.harm.most > 0
    return is_hindered or can_be_hurt or scene.world.has_brushes > 0 or bars_shortcuts(scene)


@inlined
def bars_shortcuts(scene: Scene) -> bool:
    return scene.world.has_shortcuts > 0 and not scene.request.header.uses_shortcuts


@subroutine
def set_surcharges(scene: Scene, variety: float, harm_cost: float, surcharges: Floats) -> None:
    """Fills `surcharges`. `harm_cost` is in seconds for each point of health."""
    world = scene.world
    fill(surcharges, 0)
    if variety > 0:  # The noise only adds, so that the heuristic stays admissible.
        for link, seconds in enumerate(world.network.seconds):
            surcharges[link] = variety * seconds * _noise(scene.summary.seed, link)
    if scene.request.header.has_barriers:
        for link in range(len(surcharges)):
            surcharges[link] += scene.request.barrier_costs[link]
    if bars_shortcuts(scene):
        for link in range(len(surcharges)):
            if world.network.is_shortcut[link]:
                surcharges[link] = np.inf
    for link in scene.failed_links[: scene.summary.failed_link_count]:
        surcharges[link] += FAILED_LINK_COST_SECONDS
    if world.has_brushes:
        for link in range(len(surcharges)):
            surcharges[link] += np.float32(FAILED_LINK_COST_SECONDS * (world.brushes_at[link] > 0))
    if world.harm.most >= scene.request.bot.health or harm_cost > 0:
        for link in range(len(surcharges)):
            surcharges[link] += harm_cost * np.float64(world.harm.by_link[link])
            if _kills(scene, link):
                surcharges[link] = np.inf


@inlined
def _kills(scene: Scene, link: int) -> bool:
    return can_refuse(scene, link) and scene.world.harm.by_link[link] >= scene.request.bot.health


@subroutine
def cost_of_dangers_ahead(scene: Scene, link: int, share_done: float) -> float:
    """Returns what a trigger or a deadly volume adds for a bot that is partway along the link."""
    if share_done < np.float64(scene.world.harm.begins[link]) and _kills(scene, link):
        return np.inf
    return (
        FAILED_LINK_COST_SECONDS if share_done < np.float64(scene.world.brushes_at[link]) else 0.0
    )


@inlined
def can_refuse(scene: Scene, link: int) -> bool:
    """Returns whether the link harms a bot that was safe. A bot already being hurt must go on."""
    harm = scene.world.harm
    return bool(harm.by_link[link] > 0 and not harm.is_painful[scene.world.network.start[link]])


@subroutine
def failure_cost(scene: Scene, link: int) -> float:
    """Returns a failed link's whole penalty even for a part of it, since the obstacle remains."""
    for failed in scene.failed_links[: scene.summary.failed_link_count]:
        if failed == link:
            return FAILED_LINK_COST_SECONDS
    return 0.0


@subroutine
def last_resort_cost(scene: Scene, path: Path) -> float:
    """Returns what the path pays for links that a bot takes only if it has no other way."""
    cost = 0.0
    for link in path.links[: path.summary.link_count]:
        cost += failure_cost(scene, link)
        cost += FAILED_LINK_COST_SECONDS * (scene.world.brushes_at[link] > 0)
    if scene.request.header.has_barriers:
        for link in path.links[path.summary.links_begun : path.summary.link_count]:
            cost += np.float64(scene.request.barrier_costs[link])
    return cost


@subroutine
def way_in_cost(scene: Scene, link: int, seconds: float) -> float:
    """Returns what the restrictions add to the rest of a link that the bot is on."""
    request, network = scene.request, scene.world.network
    if not request.header.has_barriers:
        return 0.0
    cost, back = np.float64(request.way_in_costs[network.end[link]]), network.way_back[link]
    if not request.is_impassable[link]:
        return cost
    if back >= 0 and not request.is_impassable[back]:
        return np.inf
    return cost + TRESPASS_WEIGHT * seconds  # Both ways are barred, so it takes the nearer end.


@inlined
def _noise(seed: int, link: int) -> float:
    """Returns a number from 0 to 1, by the finaliser of SplitMix64."""
    bits = np.uint64(seed) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(link)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.float64(bits >> np.uint64(40)) / 2.0**24
