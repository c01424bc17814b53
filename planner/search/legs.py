"""Searches that give a path one leg: from the bot, or on from the path's end."""

import numpy as np

from defilade.base.compiled import as_int64, subroutine
from defilade.planner.maps.path import FOUND, NO_PATH, PARTIAL, Path
from defilade.planner.pricing.path_costs import approach, cost_path
from defilade.planner.search.astar import NO_BUDGET, NO_ENTRY, Entry, a_star, trace_back
from defilade.planner.search.tables import Search


@subroutine
def entries(search: Search) -> tuple[Entry, Entry]:
    """Returns the ways onto the graph. A bot in mid-link may go on, or turn back."""
    location, network = search.request.location, search.world.network
    to_origin = approach(search.prices, location.link, location.origin)
    onward = Entry(location.origin, to_origin.cost, to_origin.seconds, location.link)
    if location.link < 0 or network.way_back[location.link] < 0:
        return onward, NO_ENTRY
    behind = as_int64(network.start[location.link])
    back = as_int64(network.way_back[location.link])
    if network.is_shortcut[back] and not search.request.header.uses_shortcuts:
        return onward, NO_ENTRY
    to_behind = approach(search.prices, back, behind)
    return onward, Entry(behind, to_behind.cost, to_behind.seconds, back)


@subroutine
def begin_path(search: Search, path: Path, budget: int) -> None:
    """Makes `path` the leg from the bot to the goal that the search is aimed at."""
    network, nodes, location = search.world.network, search.nodes, search.request.location
    summary = path.summary
    summary.last = a_star(network, network.seconds, search.prices, nodes, entries(search), budget)
    summary.link_count = summary.stop_count = 0
    summary.worth = 0.0
    summary.is_direct = False
    summary.links_begun = 1 if location.link >= 0 else 0
    if summary.last < 0:
        summary.status = NO_PATH
        return
    summary.status = FOUND if nodes.finish[summary.last] < np.inf else PARTIAL
    summary.first, count = trace_back(
        network, nodes, summary.last, path.links[summary.links_begun :]
    )
    summary.link_count = summary.links_begun + count
    if summary.links_begun:
        goes_on = summary.first == location.origin
        path.links[0] = location.link if goes_on else network.way_back[location.link]
    cost_path(search.prices, path)


@subroutine
def extend_path(search: Search, path: Path) -> bool:
    """Adds the leg from the path's end to the goal aimed at. Returns whether there is one."""
    network, nodes, summary = search.world.network, search.nodes, path.summary
    start = (Entry(summary.last, 0.0, 0.0, -1), NO_ENTRY)
    summary.last = a_star(
        network, network.seconds, search.prices, nodes, start, as_int64(NO_BUDGET)
    )
    if summary.last < 0:
        return False
    _, count = trace_back(network, nodes, summary.last, path.links[summary.link_count :])
    summary.link_count += count
    return True
