"""`defilade plan` for a request that the viewer saved."""

import logging
from functools import partial
from pathlib import Path

import msgspec
import typer

import defilade
from defilade.base.errors import DefiladeError
from defilade.cli.options import output_writer
from defilade.cli.planning import plan_output
from defilade.cli.terminal import print_json
from defilade.offline_analysis.generator.catalog import is_built_in
from defilade.plugins.plugin import load_plugin, read_plugin
from defilade.viewer.saved_request import plan_call, read_request

_ALLOWED = ("source", "request", "profile", "plugin", "explain", "as_json", "plot", "force")


def plan_saved(context: typer.Context) -> None:
    options = context.params
    given = {
        n for n in options if getattr(context.get_parameter_source(n), "name", "") != "DEFAULT"
    }
    for option in context.command.params:
        if option.name in given and option.name not in _ALLOWED:
            raise DefiladeError("bad_value", f"A saved request takes no {option.opts[0]}.")
    saved = read_request(Path(options["request"] or options["source"]))
    world = _map_for(saved.map, options["source"] if options["request"] else None)
    plugin, call = load_plugin(read_plugin(options["plugin"])), saved.request
    is_what_if = "profile" in given
    profile = plugin.profile(options["profile"]) if is_what_if else saved.profile_of(call, plugin)
    planner = defilade.Planner(world, profile, plugin.terms, shortcuts=call.shortcuts)
    saved.recall(planner, plugin)
    route = plan_call(planner, call, profile, explain=True)
    if not is_what_if and saved.waypoints not in (None, route.waypoints):
        logging.getLogger("defilade").warning(
            "The bot was given another route. Is this the same analysis and the same Defilade?"
        )
    if options["plot"]:
        from defilade.offline_analysis.inspection.plots.routes import plot_routes

        rules = call.restrictions
        shortest = planner.plan(
            call.state, call.goals, profile="shortest", restrictions=rules, exact=call.exact
        )
        believed = route.explanation.enemies if route.explanation else []
        enemies = [enemy.position for enemy in believed if enemy.chance > 0.5]
        write = output_writer(Path(options["plot"]), context)
        write(partial(plot_routes, world, shortest, route, profile.name, enemies))
    if not options["explain"]:
        route = msgspec.structs.replace(route, explanation=None)
    if options["as_json"]:
        print_json({"ok": True} | route.to_dict())
    else:
        plan_output.show({}, route)


def _map_for(name: str, source: str | None) -> "defilade.TacticalMap":
    """Returns the request's map. With no source it must be a built-in map."""
    if source is None and not is_built_in(name):
        message = f"The request is on {name!r:.80}. Give its map: defilade plan MAP --request FILE."
        raise DefiladeError("unknown_map", message)
    world = defilade.load_map(source or name)
    if world.name.lower() != name.lower():
        raise DefiladeError("unknown_map", f"The request is on {name!r:.80}, not {world.name}.")
    return world
