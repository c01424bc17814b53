"""How a request becomes a route. Start reading here.

A request flows one way through five folders. Each step fills one set of tables for the later
ones, and no folder imports a later one.

    BotState, goals
         |  1 request/          check it, and find its places on the graph
      Request
         |  2 memory/           store its reports           <->  BotMemory, TeamMemory
       Scene
         |  3 pricing/          evaluate the weights        <--  a profile, and terms/
       Prices
         |  4 search/           keep the old path, or run A*  <->  BotMemory
        Path
         |  5 route_building/   add the hints
       Route

1. `RequestWriter` fills the tables, and `admit_request` refuses a bad number or place. Nothing
   remembered has been touched by then, so a refused request changes nothing.
2. Enemies, harm, pickups and failed links go into memory, and the bot's last route is cut down to
   what is left of it. The `Scene` then holds all that the bot knows: threats, zones, danger, odds.
   A request that names no bot gets blank memory.
3. Each weight follows the scene by its curves. A link costs its travel time plus its price, which
   is the weighted sum of the terms. No price is negative, so travel time is a lower bound.
4. The old path is costed afresh, and a search runs if one is due or much has changed. Its heuristic
   is read from tables of least travel time. A new path must be clearly better to replace the old.
5. Each link has a ready-made `Step`, to which go where to look and what to pick up. That is done
   only when the route's steps are read.

`Engine.route` writes the request, calls `find_route` below, and builds the route. That one call is
compiled, allocates nothing, and reads a map whose answers never change. All that lasts from one
request to the next is in the two memories: the `Workspace` is overwritten each time.

`places/` and `squads/` are built on that call: each adds to the request, and reads what it left.

`base.compiled` explains the decorators, and docs/contributing.md how to step through all this.
"""

from typing import NamedTuple

import numpy as np

from defilade.base.compiled import QuickStart, as_int64, fill, pin, subroutine
from defilade.base.compiled.records import Table, copy_record, record, table
from defilade.planner.maps.map_tables import MapTables
from defilade.planner.memory.layout import BotMemory, TeamMemory
from defilade.planner.memory.scene import Scene, empty_scene
from defilade.planner.memory.update import update_memory
from defilade.planner.pricing.link_prices import Prices, new_prices, set_prices
from defilade.planner.pricing.static_costs import StaticTables
from defilade.planner.pricing.weights import ProfileTables
from defilade.planner.request.admission import ADMITTED, admit_request
from defilade.planner.request.tables import Request, empty_request
from defilade.planner.route_building.looks import LookRow, choose_looks
from defilade.planner.route_building.staging import Staging, choose_staging
from defilade.planner.search.astar import NO_BUDGET, a_star
from defilade.planner.search.legs import start_nodes
from defilade.planner.search.replanning import choose_path
from defilade.planner.search.tables import Search, new_search
from defilade.planner.terms.damage_ahead import damage_on_path
from defilade.planner.terms.terms import TermSet


class Workspace(NamedTuple):
    """One planner's tables, a set for each step."""

    request: Request
    scene: Scene
    prices: Prices
    search: Search
    looks: Table[LookRow]
    staging: Staging


def new_workspace(world: MapTables, static: StaticTables, terms: TermSet) -> Workspace:
    request = empty_request(world)
    scene = empty_scene(request)
    prices = new_prices(scene, static, terms)
    search = new_search(prices)
    looks = table(LookRow, len(search.best.links))
    return pin(Workspace(request, scene, prices, search, looks, record(Staging)))


@QuickStart
def find_route(work: Workspace, profile: ProfileTables, bot: BotMemory, team: TeamMemory) -> int:
    """Leaves the path in `work.search.best`. Returns `admit_request`'s verdict."""
    copy_record(profile.settings, work.request.settings)
    verdict = admit_request(work.request)
    if verdict == ADMITTED:
        _update_and_price(work, profile, bot, team)
        choose_path(work.search, bot, team)
        work.search.best.summary.expected_damage = damage_on_path(work.scene, work.search.best)
        choose_looks(work.scene, work.search.best, work.looks)
        if work.request.header.in_squad:
            choose_staging(work.scene, work.search.best, work.staging)
    return verdict


@QuickStart
def cost_every_waypoint(
    work: Workspace, profile: ProfileTables, bot: BotMemory, team: TeamMemory
) -> int:
    """Answers a query for places, by a search with no goal.

    It leaves the costs in `work.search.nodes.cost`, and returns `admit_request`'s verdict.
    """
    copy_record(profile.settings, work.request.settings)
    verdict = admit_request(work.request)
    if verdict == ADMITTED:
        _update_and_price(work, profile, bot, team)
        network, nodes = work.search.world.network, work.search.nodes
        fill(nodes.estimate, 0)
        fill(nodes.finish, np.inf)
        starts = start_nodes(work.search)
        a_star(network, network.seconds, work.prices, nodes, starts, as_int64(NO_BUDGET))
    return verdict


@subroutine
def _update_and_price(
    work: Workspace, profile: ProfileTables, bot: BotMemory, team: TeamMemory
) -> None:
    copy_record(profile.damage_model, work.scene.damage_model)
    update_memory(work.scene, bot, team)
    set_prices(work.prices, profile)
