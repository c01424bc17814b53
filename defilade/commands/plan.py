"""`defilade plan`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from defilade.commands.options import JsonOption, MapArgument, ProfileOption, parse_place
from defilade.commands.terminal import print_json, print_table

if TYPE_CHECKING:
    from planner.route import Route


_FLAGS = ("--json", "--explain", "--help")


def spread_goals(arguments: list[str]) -> list[str]:
    """Rewrite `--to A B` as `--to A --to B`, since the parser gives an option one value."""
    if arguments[:1] != ["plan"]:
        return arguments
    spread, option, takes_value, has_map = ["plan"], "", False, False
    for word in arguments[1:]:
        if takes_value:
            takes_value = False
        elif word.startswith("--"):
            option, equals, _ = word.partition("=")
            takes_value = not equals and option not in _FLAGS
        elif has_map and option == "--to":
            spread.append("--to")
        else:
            has_map = True
        spread.append(word)
    return spread


def plan(
    source: MapArgument,
    start: Annotated[str, typer.Option("--from", metavar="PLACE", help="A waypoint id, or x,y,z.")],
    goals: Annotated[
        list[str], typer.Option("--to", metavar="PLACE...", help="The cheapest of these is taken.")
    ],
    enemies: Annotated[
        list[str] | None, typer.Option("--enemy", metavar="PLACE", help="Once for each enemy.")
    ] = None,
    health: Annotated[float, typer.Option(help="The bot's health.")] = 100,
    armor: Annotated[float, typer.Option(help="The bot's armour.")] = 0,
    profile: ProfileOption = "balanced",
    as_json: JsonOption = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw it beside the shortest route.")
    ] = None,
) -> None:
    """Plan one route."""
    from offline_analysis.loading import load_map
    from planner.planner import Planner
    from planner.state import BotState

    world = load_map(source)
    planner = Planner(world, profile)
    threats, places = [parse_place(p) for p in enemies or ()], [parse_place(p) for p in goals]
    for threat in threats:
        world.locate(threat)  # A typed position far off the map is a mistake.
    state = BotState(parse_place(start), health, armor, enemies=threats)
    route = planner.plan(state, places)
    if plot:
        from offline_analysis.plots.routes import plot_routes

        routes = {
            "Shortest route": planner.plan(state, places, profile="shortest"),
            f"Tactical route ({planner.profile.name})": route,
        }
        plot_routes(world, routes, threats, plot)
    if as_json:
        print_json({"ok": True, **msgspec.structs.asdict(route)})
    else:
        _print_route(route)


def _print_route(route: "Route") -> None:
    if not route.steps:
        print("unreachable: no usable links lead from the start to a goal.")
        return
    print(f"{route.status}: {route.length:,.0f} uu, {route.seconds:.1f} s, cost {route.cost:.1f}")
    rows = [
        (step.move, waypoint, *(f"{value:.0f}" for value in step.position))
        for waypoint, step in zip(route.waypoints, route.steps, strict=True)
    ]
    print_table([("move", "to", "x", "y", "z"), *rows], "<<>>>")
