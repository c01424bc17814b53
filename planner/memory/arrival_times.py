"""How soon the bot could be at a waypoint or on a link, counted from where it stands."""

import numpy as np

from defilade.base.compiled import inlined, subroutine
from defilade.planner.maps.network import share_of_link
from defilade.planner.memory.scene import Scene
from defilade.ut2004.vectors import distance, position_of, row


@subroutine
def time_link_ends(scene: Scene) -> None:
    """Notes how far a bot in mid-link is from each end, so that no time jumps as it sets out."""
    network, link, ends = scene.world.network, scene.location.link, scene.link_ends
    ends.behind, ends.way_back = scene.location.origin, -1
    ends.seconds_onward = ends.seconds_back = 0.0
    if link < 0:
        return
    gap = distance(position_of(scene.request.bot), row(network.position, network.end[link]))
    share_left = min(share_of_link(network, link, gap), 1.0)
    ends.seconds_onward = share_left * np.float64(network.seconds[link])
    ends.seconds_back = np.inf
    back = network.way_back[link]
    if back >= 0 and (scene.request.header.uses_shortcuts or not network.is_shortcut[back]):
        ends.behind, ends.way_back = network.start[link], back
        ends.seconds_back = (1 - share_left) * np.float64(network.seconds[back])


@inlined
def seconds_until(scene: Scene, link: int) -> float:
    """Returns the least time until the bot is on the link."""
    if link == scene.location.link or link == scene.link_ends.way_back:
        return 0.0
    return seconds_to_reach(scene, scene.world.network.start[link])


@inlined
def seconds_to_reach(scene: Scene, waypoint: int) -> float:
    """Returns the least time to the waypoint, by either end of the bot's link."""
    table, ends = scene.world.seconds_from, scene.link_ends
    onward = ends.seconds_onward + np.float64(table[scene.location.origin, waypoint])
    back = ends.seconds_back + np.float64(table[ends.behind, waypoint])
    seconds: float = min(onward, back)
    return seconds
