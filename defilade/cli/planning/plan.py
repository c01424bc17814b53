"""`defilade plan`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from defilade.base.errors import DefiladeError, unknown
from defilade.cli.options import (
    ForceOption,
    JsonOption,
    MapArgument,
    PluginOption,
    ProfileOption,
    output_writer,
    parse_ball,
    parse_place,
)
from defilade.cli.planning import plan_output
from defilade.cli.terminal import print_json

_FLAGS = {"--json", "--explain", "--exact", "--flag-game", "--has-flag", "--help"}
_FLAGS |= {"--shortcuts", "--no-shortcuts", "--no-exact", "--force"}
_BOT, _AROUND, _LIMITS, _WHERE = "The bot", "Around it", "Restrictions", "Where to go"
_NOW = 1000.0  # Well into a match, when every pickup has appeared.
Many = list[str] | None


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


def _option(name: str, metavar: str, text: str = "", panel: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel)


def plan(
    source: MapArgument,
    context: typer.Context,
    start: Annotated[str | None, _option("--from", "PLACE", "A waypoint id, or x,y,z.")] = None,
    goals: Annotated[Many, _option("--to", "PLACE...", "The cheapest is taken.")] = None,
    request: Annotated[
        Path | None, _option("--request", "FILE.json", "One that the viewer saved, in their place.")
    ] = None,
    profile: ProfileOption = "balanced",
    settings: Annotated[
        Many, _option("--set", "KEY=VALUE", "Override a profile's setting.")
    ] = None,
    plugin: PluginOption = None,
    seed: Annotated[int, _option("--seed", "N", "For the setting `variety`.")] = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Give the cost by term.")] = False,
    shortcuts: Annotated[
        bool, typer.Option(help="Use the straight walks that the analysis added.")
    ] = True,
    exact: Annotated[
        bool, typer.Option(help="End at a position itself, and not at its nearest waypoint.")
    ] = True,
    as_json: JsonOption = False,
    plot: Annotated[
        Path | None, _option("--plot", "FILE.png", "Draw it, and the shortest.")
    ] = None,
    force: ForceOption = False,
    health: Annotated[float, _option("--health", "N", panel=_BOT)] = 100,
    armor: Annotated[float, _option("--armor", "N", panel=_BOT)] = 0,
    weapon: Annotated[str | None, _option("--weapon", "CLASS", "Such as Minigun.", _BOT)] = None,
    ammo: Annotated[float | None, _option("--ammo", "N", "Rounds for that weapon.", _BOT)] = None,
    flag_game: Annotated[bool, typer.Option("--flag-game", rich_help_panel=_BOT)] = False,
    has_flag: Annotated[bool, typer.Option("--has-flag", rich_help_panel=_BOT)] = False,
    intent: Annotated[
        str | None, _option("--intent", "WORD", "fight, arrive, escape or roam.", _BOT)
    ] = None,
    enemies: Annotated[
        Many, _option("--enemy", "PLACE[:WEAPON]", "Once for each.", _AROUND)
    ] = None,
    seen_ago: Annotated[float, _option("--seen-ago", "S", "The news's age.", _AROUND)] = 0,
    teammates: Annotated[Many, _option("--teammate", "PLACE", panel=_AROUND)] = None,
    zones: Annotated[Many, _option("--zone", "PLACE:RADIUS", "Under fire.", _AROUND)] = None,
    radius: Annotated[float, _option("--radius", "UU", panel=_LIMITS)] = 0,
    height: Annotated[float, _option("--height", "UU", panel=_LIMITS)] = 0,
    cannot: Annotated[Many, _option("--cannot", "MOVE", "Such as jump or lift.", _LIMITS)] = None,
    allowed: Annotated[Many, _option("--allow", "PLACE:RADIUS", panel=_LIMITS)] = None,
    excluded: Annotated[Many, _option("--exclude", "PLACE:RADIUS", panel=_LIMITS)] = None,
    find: Annotated[
        str | None, _option("--find", "KIND", "cover, firing, ambush, exit or open.", _WHERE)
    ] = None,
    target: Annotated[str | None, _option("--target", "PLACE", "For --find.", _WHERE)] = None,
    intercept: Annotated[
        str | None, _option("--intercept", "PLACE", "Meet an enemy bound for --to.", _WHERE)
    ] = None,
) -> None:
    """Plan one route."""
    import defilade
    from defilade.base.limits import check_amount
    from defilade.planner.route import no_route
    from defilade.planner.state import Intent
    from defilade.plugins.plugin import load_plugin, read_plugin

    if request or source.lower().endswith(".json"):
        from defilade.cli.planning.saved_plan import plan_saved

        plan_saved(context)
        return
    if start is None:
        raise DefiladeError("bad_value", "Give --from, or a --request that the viewer saved.")
    if not (goals or find) or (intercept and find) or (target and not find):
        message = "Give --to, --to with --intercept, or --find with an optional --target."
        raise DefiladeError("no_goals", message)
    world, extras = defilade.load_map(source), load_plugin(read_plugin(plugin))
    weights = extras.profile(profile).with_settings(**dict(map(_setting, settings or ())))
    check_amount("--seen-ago", seen_ago, _NOW)
    sightings = [text.partition(":") for text in enemies or ()]
    threats = [parse_place(place) for place, _, _ in sightings]
    friends = [parse_place(text) for text in teammates or ()]
    for place in (*threats, *friends):
        world.locate(place)  # A typed position far off the map is a mistake.
    state = defilade.BotState(
        parse_place(start),
        health,
        armor,
        enemies=[
            defilade.Enemy(place, weapon=_weapon(armed), time=_NOW - seen_ago)
            for place, (_, _, armed) in zip(threats, sightings, strict=True)
        ],
        time=_NOW,
        weapon=_weapon(weapon),
        ammo=ammo,
        flag_game=flag_game,
        has_flag=has_flag,
        intent=intent,
        teammates=friends,
        zones=[defilade.Zone(*parse_ball(text)) for text in zones or ()],
    )
    inside, outside = (
        tuple(defilade.Area(*parse_ball(t)) for t in x or ()) for x in (allowed, excluded)
    )
    rules = defilade.Restrictions(radius, height, tuple(cannot or ()), inside, outside)
    planner = defilade.Planner(world, weights, extras.terms, shortcuts=shortcuts)

    places, reply = [parse_place(goal) for goal in goals or ()], dict[str, Any](ok=True)
    if find:
        aim = parse_place(target) if target else None
        found = planner.find_places(
            state, find, target=aim, among=places or None, restrictions=rules
        )
        reply["places"], places = found, [spot.waypoint for spot in found.spots[:1]]
    elif intercept:
        meeting = planner.intercept(state, parse_place(intercept), places, restrictions=rules)
        reply["interception"], places = meeting, [meeting.waypoint] if meeting else []
    route = no_route(Intent.ARRIVE)
    if places:
        route = planner.plan(
            state, places, restrictions=rules, seed=seed, explain=explain, exact=exact
        )
    if plot:
        from defilade.offline_analysis.inspection.plots.routes import plot_routes

        shortest = (
            planner.plan(state, places, profile="shortest", restrictions=rules, exact=exact)
            if places
            else route
        )
        write = output_writer(plot, context)
        write(partial(plot_routes, world, shortest, route, weights.name, threats))
    if as_json:
        print_json(reply | route.to_dict())
    else:
        plan_output.show(reply, route)


def _weapon(name: str | None) -> str | None:
    from defilade.ut2004.items import WEAPONS, weapon_of

    if name and not weapon_of(name).name:
        raise unknown("weapon", name, [weapon.name for weapon in WEAPONS.values()])
    return name or None


def _setting(text: str) -> tuple[str, Any]:
    key, _, value = text.partition("=")
    try:
        return key, msgspec.json.decode(value)
    except msgspec.DecodeError:
        return key, value
